import { expect } from "chai";
import fc from "fast-check";
import { merge } from "../../console/src/forms/merge.js";
import { blank, isEvidence, isText, shapeOf } from "../../console/src/forms/schema.js";
import { fromText, toText } from "../../console/src/forms/text.js";
import { durationToMs, msToDuration } from "../../src/values/duration.js";
import { linkSource } from "../rules/source.js";

describe("a form built from a type", () => {
  const linked = linkSource(`
    type Seal { no: Code }
    type Box {
      constructor: Text, seal: Seal, spare: Seal?, more: [Seal], photo: Evidence
      kilos: Int = 7, price: Decimal, at: Instant, full: Bool
    }`);
  const schema = linked.jsonSchema({ kind: "record", name: "Box" });
  const namesThat = (test) =>
    Object.keys(schema.properties).filter((it) => test(schema.properties[it]));

  it("starts from the defaults, with null for what must be typed or chosen", () => {
    expect(blank(schema)).to.deep.equal({
      constructor: "",
      seal: { no: null },
      spare: null,
      more: [],
      photo: null,
      kilos: 7,
      price: null,
      at: null,
      full: null,
    });
  });

  it("follows a reference to a record that the type names twice", () => {
    const { shape, optional } = shapeOf(schema.properties.spare, schema);
    expect([Object.keys(shape.properties), optional]).to.deep.equal([["no"], true]);
  });

  it("tells evidence and plain text from the other strings, as the API describes them", () => {
    expect(namesThat(isEvidence)).to.deep.equal(["photo"]);
    expect(namesThat(isText)).to.deep.equal(["constructor"]);
  });

  it("reads a number as people type it, and passes on what is none", () => {
    const read = (text) => fromText(text, { type: "integer" });
    expect(["05", "5 ", "+5", "-12", " "].map(read)).to.deep.equal([5, 5, 5, -12, null]);
    const others = ["1.5", "NaN", "1e3", "5 5", "9007199254740993"];
    expect(others.map(read)).to.deep.equal(others);
  });

  it("reads a length of time in either language, and guesses at none", () => {
    const read = (text) => fromText(text, { format: "duration" });
    const known = {
      "2h": "PT2H",
      "1 Day 30min": "P1DT30M",
      "2 giờ 30 phút": "PT2H30M",
      "1.5h": "PT1.5H",
    };
    expect(Object.keys(known).map(read)).to.deep.equal(Object.values(known));
    const others = ["2", "2 months", "5ms", "1h 2h", "2h30", "1,500 days", "PT2H"];
    expect(others.map(read)).to.deep.equal(others);
  });

  it("reads back every length of time that it shows", () => {
    const shape = { format: "duration" };
    const roundTrips = (ms) => {
      const text = toText(msToDuration(ms), shape);
      return !text.includes("P") && durationToMs(fromText(text, shape)) === ms;
    };
    fc.assert(fc.property(fc.integer(), roundTrips), { seed: 8 });
  });
});

describe("edits of facts that have changed meanwhile", () => {
  const both = (base, mine, theirs) =>
    ["mine", "theirs"].map((it) => merge(base, mine, theirs, it));

  it("are joined with changes to other fields, and with items added to their list", () => {
    const joined = { a: 2, b: { c: 2, d: 3 }, list: ["X", "y"] };
    expect(
      both(
        { a: 1, b: { c: 1, d: 1 }, list: ["x"] },
        { a: 1, b: { c: 2, d: 1 }, list: ["X"] },
        { a: 2, b: { c: 1, d: 3 }, list: ["x", "y"] },
      ),
    ).to.deep.equal([joined, joined]);
  });

  it("clash with any other change to the same thing", () => {
    expect(both({ a: 1 }, { a: 2 }, { a: 3 })).to.deep.equal([{ a: 2 }, { a: 3 }]);
    expect(both(["x", "y"], ["X", "y"], ["y", "x"])).to.deep.equal([
      ["X", "y"],
      ["y", "x"],
    ]);
  });
});
