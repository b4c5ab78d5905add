import { expect } from "chai";
import fc from "fast-check";
import { blank, fromText, isEvidence, isText, shapeOf } from "../../console/src/forms/schema.js";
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

  it("starts from the defaults, with null for what must be typed", () => {
    expect(blank(schema)).to.deep.equal({
      constructor: null,
      seal: { no: null },
      spare: null,
      more: [],
      photo: null,
      kilos: 7,
      price: null,
      at: null,
      full: false,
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

  it("never changes what is being typed into a number's field", () => {
    const typed = fc.stringMatching(/^[-+0-9.eN ]{0,20}$/);
    const keepsText = (text) =>
      [text, JSON.stringify(text)].includes(JSON.stringify(fromText(text, { type: "integer" })));
    fc.assert(fc.property(typed, keepsText), { seed: 8 });
    expect(["-12", "1.5", "NaN"].map((it) => fromText(it, { type: "integer" }))).to.deep.equal([
      -12,
      "1.5",
      "NaN",
    ]);
  });
});
