import { expect } from "chai";
import fc from "fast-check";
import { copyOf, jsonForm } from "../../src/executors/json-form.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";

describe("what crosses to and from user code", () => {
  it("has the form that JSON gives it", () => {
    const values = [fc.string(), fc.integer(), fc.boolean(), fc.constantFrom(null, undefined)];
    const custom = fc.string().map((text) => ({ toJSON: (key) => [text, key] }));
    const handed = fc.anything({
      key: fc.constantFrom("a", "0", "constructor", "__proto__", "toJSON"),
      values: [...values, custom, fc.date({ noInvalidDate: true })],
      withBoxedValues: true,
      withNullPrototype: true,
      withSparseArray: true,
    });
    const property = fc.property(handed, (value) => {
      const expected = JSON.parse(JSON.stringify(value) ?? "null");
      expect(jsonForm(value, DEFAULT_LIMITS)).to.eql(expected);
      expect(copyOf(expected)).to.eql(expected);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it("may hold one object twice", () => {
    const shared = { n: 1 };
    expect(jsonForm([shared, shared], DEFAULT_LIMITS)).to.eql([{ n: 1 }, { n: 1 }]);
  });

  it("is refused if it holds a BigInt, or is nested without end", () => {
    const endless = () => ({ toJSON: () => [endless()] });
    expect(() => jsonForm({ n: 1n }, DEFAULT_LIMITS)).to.throw('"n" is a BigInt');
    expect(() => jsonForm(endless(), DEFAULT_LIMITS)).to.throw("the limit of 64 levels");
  });

  it("may be nested as deep as the limit, and no deeper", () => {
    const nested = (depth) => JSON.parse("[".repeat(depth) + "]".repeat(depth));
    expect(jsonForm(nested(64), DEFAULT_LIMITS)).to.eql(nested(64));
    expect(() => jsonForm(nested(65), DEFAULT_LIMITS)).to.throw("the limit of 64 levels");
  });
});
