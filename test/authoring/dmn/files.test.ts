import { expect } from "chai";
import { importDmn } from "../../../src/authoring/dmn/import-dmn.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { camunda, decision, holding, imported, input, literal, model, table } from "./models.js";

describe("a DMN file", () => {
  const logic = table("FIRST", ["Cảng đi"], ["o:string"], '"Hà Nội"|"é"', '-|"no"');
  const CLEAN = model(input("Cảng đi", "string"), decision("phí cảng", logic, ["Cảng đi"]));

  for (const [how, content] of Object.entries({
    "a BOM and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "UTF-16": Buffer.from(`\uFEFF${CLEAN}`, "utf16le"),
    "decomposed letters": CLEAN.normalize("NFD"),
    "CDATA and references": CLEAN.replace('"no"', '<![CDATA["no"]]>').replace("é", "&#233;"),
    "the prefixes of DMN 1.1": CLEAN.replace(/<(\/?)/g, "<$1semantic:")
      .replace("xmlns=", "xmlns:semantic=")
      .replaceAll('"string"', '"feel:string"'),
  })) {
    it(`is the same with ${how}`, () => {
      const { text, call } = imported(content);
      expect(text).to.equal(imported(CLEAN).text);
      expect(call("PhíCảng", { cảngĐi: "Hà Nội" })).to.equal("é");
    });
  }

  it("keeps the euro sign of windows-1252", () => {
    const xml = CLEAN.replace(/^<\?xml.*?\?>/, "")
      .replace("é", "\x80")
      .replace(/[\u0100-\uffff]/g, (letter) => `&#${letter.charCodeAt(0)};`);
    const bytes = Buffer.from(`<?xml version="1.0" encoding="windows-1252"?>${xml}`, "latin1");
    expect(imported(bytes).call("PhíCảng", { cảngĐi: "Hà Nội" })).to.equal("€");
  });

  it("keeps apart names that become the same, or that Waybill has taken", () => {
    const { call, said } = imported(
      camunda(decision("Date", literal("case + 1")), decision("1st", literal("a_b - aB"))),
    );
    expect(call("Date2", { caseValue: 1 })).to.equal("2");
    expect(call("_1st", { aB: 3, aB2: 1 })).to.equal("2");
    expect(said).to.have.length(2);
  });

  it("loses only the decisions that cannot be carried over, and those that need them", () => {
    const { call, said } = imported(
      model(
        decision("Script", holding("literalExpression", "1", 'expressionLanguage="groovy"')),
        decision("User", literal("Script + 1"), ["Script"]),
        decision("Loop", literal("Back"), ["Back"]),
        decision("Back", literal("Loop"), ["Loop"]),
        decision("Far", literal("1"), ["gone"]),
        decision("Fine", literal("1")),
      ),
    );
    expect(call("Fine")).to.equal("1");
    expect(said).to.deep.equal([
      '2 error: decision "Script": "1" is in groovy, and only FEEL is imported',
      '3 error: decision "User": it needs decision "Script", which is left out',
      '4 error: decision "Loop": it needs decision "Back", which is left out',
      '5 error: decision "Back": decision "Loop" depends on itself',
      '6 error: decision "Far": it requires "#gone", which is not in this file',
    ]);
  });

  for (const [what, content, message] of [
    ["is empty", "", "not the XML of a DMN model"],
    ["is cut short", CLEAN.slice(0, -20), "not the XML of a DMN model"],
    ["is another kind of XML", "<definitions><process/></definitions>", "not a DMN model"],
    ["is too large", " ".repeat(5001), "WAYBILL_LIMIT_SOURCE_BYTES"],
  ]) {
    it(`is refused if it ${what}`, () => {
      const limits = { ...DEFAULT_LIMITS, sourceBytes: 500 };
      expect(() => importDmn(Buffer.from(content), limits)).to.throw(message);
    });
  }
});
