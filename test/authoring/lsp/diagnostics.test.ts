import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { until } from "../../support/until.js";
import { DATA, DEPOT, FLOW } from "./depot.js";
import { startEditor } from "./editor.js";

describe("the language server's diagnostics", () => {
  let editor;
  const codes = (path) => editor.published.get(path)?.diagnostics.map(({ code }) => code) ?? [];
  before(async () => {
    editor = await startEditor({
      ...DEPOT,
      "air/air.way": "enum Terms { AIR }",
      "split/waybill.config.ts": "export default {}",
      "split/types/a.way": "type A { n: Int }",
      "split/uses/b.way": "type B { a: A }",
      "latin/a.way": Buffer.from("// caf\xe9", "latin1"),
    });
  });
  after(async () => expect(await editor.stop()).to.equal(0));

  it("follow unsaved text into the pack's other files, and go when it is closed", async () => {
    await editor.type("depot/data.way");
    expect(await editor.problems("depot/data.way")).to.deep.equal([]);
    await editor.type("depot/data.way", DATA.replace("  writes boxes\n", "  reads boxes\n"));
    await until(() => codes("depot/flow.way").length > 0);
    expect(await editor.problems("depot/flow.way")).to.deep.equal([
      "role-cannot-write «case.boxes»",
    ]);
    await editor.close("depot/data.way");
    await until(() => codes("depot/flow.way").length === 0);
  });

  it("check the rest of a file that has a syntax error", async () => {
    await editor.type(
      "depot/flow.way",
      `type Half { a: }\n${FLOW.replace("case.no", "case.nope")}`,
    );
    expect(await editor.problems("depot/flow.way")).to.deep.equal([
      "syntax «}»",
      "unknown-fact «nope»",
    ]);
    await editor.close("depot/flow.way");
  });

  it("follow files that appear and vanish on disk", async () => {
    writeFileSync(join(editor.folder, "depot/new.way"), "type New { a: Missing }");
    await until(() => codes("depot/new.way").includes("unknown-name"));
    rmSync(join(editor.folder, "depot/new.way"));
    await until(() => codes("depot/new.way").length === 0);
  });

  it("keep the names of packs apart", async () => {
    await editor.type("air/air.way", "enum Terms { AIR }\ntype T { box: Box }");
    expect(await editor.problems("air/air.way")).to.deep.equal(["unknown-name «Box»"]);
  });

  it("take all that is under a configuration as one pack", async () => {
    await editor.type("split/uses/b.way");
    expect(await editor.problems("split/uses/b.way")).to.deep.equal([]);
  });

  it("check a document that is no file yet", async () => {
    await editor.type("untitled:1", "type T { n: Integer }");
    expect(await editor.problems("untitled:1")).to.deep.equal(["unknown-name «Integer»"]);
  });

  for (const [what, before] of Object.entries({
    "astral and decomposed text": `function f() -> Text = "📦𠀀 ${"Hộp".normalize("NFD")}" `,
    "a byte order mark": "\uFEFF",
    CRLF: "\uFEFF// 箱\r\n\r\n",
  })) {
    it(`underline the right text after ${what}`, async () => {
      await editor.type("air/air.way", `${before}type 𠀀 { số: Txet }\r\n`);
      expect(await editor.problems("air/air.way")).to.deep.equal(["unknown-name «Txet»"]);
    });
  }

  it("apply a change that is given as a range", async () => {
    const { textDocument } = await editor.type("air/air.way", "type 𠀀 { n: Tex }");
    const position = { line: 0, character: 16 };
    await editor.connection.sendNotification("textDocument/didChange", {
      textDocument: { ...textDocument, version: 1000 },
      contentChanges: [{ range: { start: position, end: position }, text: "t" }],
    });
    await until(() => editor.published.get("air/air.way").version === 1000);
    expect(codes("air/air.way")).to.deep.equal([]);
  });

  it("say which file cannot be read", async () => {
    await editor.type("latin/b.way", "");
    await until(() => editor.messages.some((message) => /a\.way is not UTF-8/.test(message)));
  });
});
