import { expect } from "chai";
import { format } from "../../../src/authoring/format/format.js";

describe("the formatter, in a scenario", () => {
  it("gives a line each to `advance to`, `stub … wait`, `fail` and `cancel`", () => {
    const lines = [
      'advance to "2031-01-01T00:00:00Z"',
      "stub A wait",
      'fail W.s["k"] "no" as "CODE"',
      'cancel W "why"',
    ];
    const text = `scenario "s"{${lines.join(" ").replaceAll(" ", "   ")}}`;
    expect(format({ path: "a.way", text }).text).to.equal(
      `scenario "s" {\n  ${lines.join("\n  ")}\n}\n`,
    );
  });
});
