import { expect } from "chai";
import { parseAge } from "../../src/cli/db/age.js";

describe("an age on the command line", () => {
  it("is a duration of the language", () => {
    const ages = ["90d", "2h", "15m", "0s", "500ms"].map(parseAge);
    expect(ages).to.deep.equal([7_776_000_000, 7_200_000, 900_000, 0, 500]);
  });

  it("is refused with no unit, or with one that could mean months", () => {
    for (const text of ["90", "3M", "-1d", "1.5d", ""]) {
      expect(() => parseAge(text)).to.throw("as in 90d");
    }
  });
});
