import { expect } from "chai";
import { openedPath } from "../../console/src/canvas/opened-path.js";

describe("a file that is opened from disk", () => {
  const PATHS = ["sea/rules.way", "air/rules.way", "sea/types.way", "air/old-types.way"];

  it("replaces the one file of its name, or is new", () => {
    expect(openedPath("types.way", PATHS)).to.equal("sea/types.way");
    expect(openedPath("new.way", PATHS)).to.equal("new.way");
  });

  it("replaces neither of two", () => {
    expect(openedPath("rules.way", PATHS)).to.equal(undefined);
    expect(openedPath("types.way", ["types.way", ...PATHS])).to.equal(undefined);
  });
});
