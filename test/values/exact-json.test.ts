import Big from "big.js";
import { expect } from "chai";
import fc from "fast-check";
import { SCALAR_DECODERS } from "../../src/values/decode-scalar.js";
import { parseExactJson } from "../../src/values/exact-json.js";

describe("numbers in JSON", () => {
  for (const [json, expected] of [
    ["7301944458120396801", "7301944458120396801"],
    ["-9007199254740992", "-9007199254740992"],
    ["9007199254740991", 9007199254740991],
    ["10.76262187957764", "10.76262187957764"],
    ["1.0000000000000000001", "1.0000000000000000001"],
    ["1.2345678901234568e-05", "0.000012345678901234568"],
    ["2.50000000000000000000", 2.5],
    ["1.5e3", 1500],
    ["1000000000000000000000", "1000000000000000000000"],
    ["1.23e-322", "1.23e-322"],
    ["0.0e999", 0],
    ["1e999", "1e999"],
    ["1e-999", "1e-999"],
  ]) {
    it(`reads ${json} as ${JSON.stringify(expected)}`, () => {
      expect(parseExactJson(json)).to.equal(expected);
      expect(parseExactJson(`{"a":\n[ ${json},0]}`)).to.deep.equal({ a: [expected, 0] });
    });
  }

  it("leaves what is inside a string alone", () => {
    const piece = fc.constantFrom('"', "\\", ":", ",", "12345678901234567890", "1e999", "\n");
    const text = fc.array(piece).map((pieces) => pieces.join(""));
    fc.assert(
      fc.property(text, (it) => {
        const read = parseExactJson(`[${JSON.stringify({ [it]: it })},12345678901234567890]`);
        expect(read).to.deep.equal([{ [it]: it }, "12345678901234567890"]);
      }),
      { seed: 1 },
    );
  });

  it("gives each type the very number, or is refused", () => {
    const written = fc.stringMatching(/^-?(0|[1-9]\d{0,24})(\.[09]{0,18}\d)?(e[+-]?\d{1,3})?$/);
    let taken = 0;
    fc.assert(
      fc.property(written, fc.constantFrom("Int", "Decimal", "Code"), (json, kind) => {
        let value;
        try {
          value = SCALAR_DECODERS[kind](parseExactJson(json));
        } catch {
          return true;
        }
        taken++;
        return new Big(value).eq(json);
      }),
      { seed: 1, numRuns: 2000 },
    );
    expect(taken).to.be.above(500);
  });

  it("refuses a JavaScript number that has been rounded to few digits", () => {
    expect(() => SCALAR_DECODERS.Decimal(Number("7301944458120400001"))).to.throw("a string");
  });
});
