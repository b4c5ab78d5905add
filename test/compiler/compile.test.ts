import { expect } from "chai";
import { tokenize } from "../../grammar/tokenize.js";
import { compile } from "../../src/compiler/compile.js";
import { readPack } from "./examples.js";
import { compileInline, inWorkflow } from "./inline.js";

const shipment = readPack("shipment");
const irOf = (files) => JSON.stringify(compile(files).program);
const rewritten = (change) => shipment.map(({ path, text }) => ({ path, text: change(text) }));

function withoutComments(text: string) {
  return tokenize("", text).comments.reduceRight(
    (rest, { span }) => rest.slice(0, span.start) + rest.slice(span.end),
    text,
  );
}

describe("compile", () => {
  for (const pack of ["shipment", "airfreight", "ocean"]) {
    it(`compiles dsl/${pack} to plain JSON with no diagnostic`, () => {
      const { program, diagnostics } = compile(readPack(pack));
      expect(diagnostics).to.deep.equal([]);
      expect(JSON.parse(JSON.stringify(program))).to.deep.equal(program);
    });
  }

  describe("gives the same IR", () => {
    const expected = irOf(shipment);
    for (const [name, change] of Object.entries({
      "with a byte order mark and CRLF": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "with CR alone and tabs": (text) => text.replace(/^ +/gm, "\t").replaceAll("\n", "\r"),
      "on one line, with no comments": (text) => withoutComments(text).replace(/\n\s*/g, " "),
      "with more comments": (text) => text.replaceAll("\n", ' // "note" {\n/// Documented.\n'),
    })) {
      it(name, () => expect(irOf(rewritten(change))).to.equal(expected));
    }

    it("with each definition in a file of its own, in another order", () => {
      const { sources } = compile(shipment);
      const files = sources.map(({ text }, index) => ({ path: `${999 - index}.way`, text }));
      expect(irOf(files)).to.equal(expected);
    });

    it("in either normal form of Unicode", () => {
      const text =
        'enum Cảng { HảiPhòng } type Tờ { cảng: Cảng = HảiPhòng, tên: Text = "An Phát" }';
      const [composed, decomposed] = ["NFC", "NFD"].map((form) =>
        irOf([{ path: "a.way", text: text.normalize(form) }]),
      );
      expect(decomposed).to.equal(composed).and.include("An Phát".normalize());
    });
  });

  it("gives a program despite warnings, and none after an error", () => {
    expect(compileInline(inWorkflow('fail "early"')).program).not.to.equal(null);
    expect(compileInline(inWorkflow("fail 1")).program).to.equal(null);
  });

  it("keeps the source and the docs of each definition and its parts", () => {
    const text = `/// Counts.\n${inWorkflow("/// The count.\ntask t = Count()")}`;
    const source = compileInline(text).sources.find(({ name }) => name === "W");
    expect(source).to.include({
      kind: "workflow",
      path: "a.way",
      doc: "Counts.",
      text: text.slice(12),
    });
    expect(source.parts.map(({ kind, name, doc }) => [kind, name, doc])).to.deep.equal([
      ["parameter", "flag", undefined],
      ["parameter", "maybe", undefined],
      ["outcome", "DONE", undefined],
      ["step", "t", "The count."],
    ]);
  });

  it("records where a name was declared, and its type where it is used", () => {
    const text = inWorkflow("if maybe != null { set case.n = maybe }");
    const use = compileInline(text).references.find(
      ({ span }) => span.path === "a.way" && span.start === text.lastIndexOf("maybe"),
    );
    expect([use.declared.start, use.type]).to.deep.equal([text.indexOf("maybe"), { kind: "Int" }]);
  });
});
