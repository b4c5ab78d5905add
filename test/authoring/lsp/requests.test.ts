import { expect } from "chai";
import { compile } from "../../../src/compiler/compile.js";
import { cursorAt, DATA, DEPOT, FLOW, inWorkflow, SCENARIOS } from "./depot.js";
import { startEditor } from "./editor.js";

const [DATA_PATH, FLOW_PATH, TESTS_PATH] = Object.keys(DEPOT);
const NEW = "depot/new.way";

function errorsOf(changed) {
  const files = Object.entries({ ...DEPOT, ...changed }).map(([path, text]) => ({ path, text }));
  return compile(files).diagnostics.map(({ code }) => code);
}

describe("the language server", () => {
  let editor;
  before(async () => {
    editor = await startEditor({ ...DEPOT, "air/air.way": "type Leg { no: Code }" });
  });
  afterEach(async () => {
    for (const [path, text] of Object.entries({ ...DEPOT, [NEW]: "" }))
      await editor.type(path, text);
  });
  after(() => editor.stop());

  describe("completes", () => {
    const items = (text) => editor.ask("completion", NEW, text);
    const labels = async (text) => (await items(text)).map(({ label }) => label);
    const rule = (text) => `process P for BOOKING {\n  begin on Booked { }\n  ${text}\n}`;
    const flows = `flow Ask() for BOOKING { sleep nap = 1h  return }  flow Any() { call ask = Nap()  return }
      flow Nap() { sleep nap = 1h  review look = 1 { after 1d { } }  return }`;
    const caller = `${flows}\n${inWorkflow("call c = Any()")}`;
    const table = "decision D(n: Int, t: Terms) -> Int first {\n  when ";

    for (const [what, text, expected] of [
      ["the facts that the role reads", inWorkflow("let x = case.¦"), "no cutOff boxes"],
      ["the flows that fit", `${flows}\nflow F() { call c = ¦`, "Any Nap F"],
      ["the steps within a call", `${caller}\nscenario "s" { approve c.ask.¦`, "look"],
      ["the facts that the role writes", inWorkflow("set case.¦"), "boxes"],
      ["the channels of the role", inWorkflow("send s = ¦"), "CHAT"],
      ["the skills whose tools the role has", inWorkflow("task t = Re¦"), "Read"],
      ["the messages of the case", inWorkflow("wait m = ¦"), "Booked"],
      ["a step's fields, in an unclosed condition", inWorkflow("if (first.¦"), "no seal"],
      ["a lambda's fields", inWorkflow("if any(case.boxes, b => b.s¦"), "no seal"],
      ["fields in unclosed text", inWorkflow('alert "📦 ${first.¦'), "no seal"],
      ["a record's fields", inWorkflow('set case.boxes += { no: "a", ¦'), "seal"],
      ["outcomes", inWorkflow("handoff ¦"), "OK"],
      ["an enum's members", inWorkflow("let t = Terms.¦"), "PREPAID CREDIT"],
      ["a workflow's endings", rule("rule r on CHECK.¦"), "DONE failed cancelled"],
      ["triggers", rule("rule r ¦"), "when on at"],
      ["an outcome's fields", rule("rule r on CHECK.DONE as d { alert d.¦"), "box"],
      ["roles", "workflow W for BOOKING owner ¦", "DEPOT"],
      ["executors", "skill S { executor ¦ }", "code ai hybrid human external"],
      ["a scenario's steps", 'scenario "s" {\n  approve ¦\n}', "reading checked"],
      ["what a scenario may fail", 'scenario "s" {\n  fail ¦\n}', "reading"],
      ["nothing in a comment", inWorkflow("let x = first // case.¦"), ""],
      ["nothing in text", inWorkflow('alert "case.¦"'), ""],
    ]) {
      it(what, async () =>
        expect(await labels(text)).to.have.members(expected.match(/\S+/g) ?? []),
      );
    }

    for (const [what, text, some, none] of [
      ["types", "type T {\n  a: [¦", "Text Box Terms", "Read Leg"],
      ["what is in sight", inWorkflow("let x = ¦\n  let y = 1"), "first limit case count", "y"],
      ["a built-in function's first argument", inWorkflow("let x = find(¦"), "case first", "Read"],
      ["a scope's case", "role R {\n  scope ¦\n}", "BOOKING OTHER", "Box"],
      ["a workflow's statements", inWorkflow("ta¦"), "task if complete", "start type"],
      ["definitions", "type T { }\nwork¦", "workflow scenario", "task"],
      ["a role's clauses, after a list", "role R {\n  reads price\n  ¦\n}", "channels", "task"],
      ["a team's clauses", "role R {\n  ¦\n}", "supervises", "task"],
      ["the roles to supervise", "role R {\n  supervises ¦\n}", "DEPOT", "CHAT Box"],
      ["where alerts may go", "role R {\n  alerts to ¦\n}", "CHAT BANK", "DEPOT Box"],
      ["a review's clauses", inWorkflow("review r = 1 {\n  ¦\n}"), "assign due priority", "type"],
      ["an assignee", inWorkflow("review r = 1 { assign ¦ }"), "case first", "task"],
      ["a cell of a half-typed row", `${table}1 | ¦\n}`, "PREPAID", "n"],
      ["a scenario's lines", 'scenario "s" {\n  ¦\n}', "advance fail cancel", "task"],
      ["what a scenario may cancel", 'scenario "s" { cancel ¦ }', "MAIN CHECK checked", "Read"],
      ["what follows a stub", 'scenario "s" { stub Read ¦ }', "wait takes", "Read"],
      ["what a scenario may expect", 'scenario "s" { expect ¦ }', "MAIN checked alerts", "Read"],
    ]) {
      it(what, async () => {
        const found = await labels(text);
        expect(found).to.include.members(some.split(" "));
        expect(found.filter((label) => none.split(" ").includes(label))).to.deep.equal([]);
      });
    }

    it("what is expected first, with types and documentation", async () => {
      const first = async (text) =>
        (await items(inWorkflow(text)))
          .filter(({ sortText }) => sortText.startsWith("0"))
          .map(({ textEdit }) => textEdit.newText);
      expect(await first('task t = Read(no: "x", ¦')).to.deep.equal(["terms: "]);
      expect(await first("task t = Read(terms: ¦")).to.deep.equal(["PREPAID", "CREDIT"]);
      const cutOff = (await items(inWorkflow('let x = "📦" + case.cu¦')))[1];
      expect(cutOff).to.deep.include({ label: "cutOff", detail: "Instant?" });
      expect(cutOff.documentation.value).to.equal("When the gate closes.");
      expect(editor.show({ uri: editor.uriOf(NEW), ...cutOff.textEdit })).to.equal(`${NEW}:4 «cu»`);
    });
  });

  describe("shows on hover", () => {
    const shown = async (text) =>
      (await editor.ask("hover", NEW, inWorkflow(text)))?.contents.value;

    it("a fact's type and documentation", async () => {
      expect(await shown("let x = case.cut¦Off")).to.equal(
        "```waybill\ncutOff: Instant?\n```\n\nWhen the gate closes.\n\n*fact* of case `BOOKING`",
      );
    });
    it("the type that a value has at that place", async () => {
      expect(await shown("if case.cutOff != null { let x = case.¦cutOff }")).to.include(
        ": Instant\n",
      );
      expect(await shown("let ¦x = first.seal")).to.include("x: Code?");
      expect(await shown("task ¦t = Read(no: first.no)")).to.include("t: Box");
      expect(await shown('wait m = Booked { where ¦it.no == "" }')).to.include("it: Booked");
    });
    it("a skill's declaration, and nothing for a keyword", async () => {
      expect(await shown("task t = ¦Read()"))
        .to.include("-> Box")
        .and.include("Reads a seal.");
      expect(await shown("l¦et x = 1")).to.equal(undefined);
    });
  });

  it("goes to a definition in another file, from after astral text and CRLF", async () => {
    const text = `\uFEFF${FLOW.replace("box.no}", "box.¦no}").replaceAll("\n", "\r\n")}`;
    const found = await editor.ask("definition", FLOW_PATH, text);
    expect(found.map(editor.show)).to.deep.equal([`${DATA_PATH}:2 «no»`]);
  });

  it("finds references in roles, workflows and scenarios", async () => {
    const context = { includeDeclaration: false };
    const found = await editor.ask("references", DATA_PATH, cursorAt(DATA, "boxes"), { context });
    expect(found.map(editor.show)).to.deep.equal([
      `${DATA_PATH}:24 «boxes»`,
      `${FLOW_PATH}:6 «boxes»`,
      `${TESTS_PATH}:7 «boxes»`,
    ]);
  });

  describe("renames", () => {
    const renamed = async (path, text, newName) =>
      editor.applied(await editor.ask("rename", path, text, { newName }));
    const refusal = (...request) => renamed(...request).catch(({ message }) => message);

    it("every declared name, so that the pack still compiles", async () => {
      let count = 0;
      for (const [path, text] of Object.entries(DEPOT)) {
        const { textDocument } = await editor.type(path, text);
        const { data } = await editor.ask("semanticTokens/full", path, text);
        for (const { line, character, modifiers } of decode(data)) {
          if (modifiers !== 1) continue;
          const request = { textDocument, position: { line, character }, newName: "tên𠀀" };
          const edit = await editor.connection.sendRequest("textDocument/rename", request);
          expect(errorsOf(editor.applied(edit))).to.deep.equal([]);
          count += 1;
        }
      }
      expect(count).to.be.above(40);
    });

    it("a step in scenarios too, and leaves `it` alone", async () => {
      expect(await renamed(FLOW_PATH, cursorAt(FLOW, "checked"), "seen")).to.deep.equal({
        [FLOW_PATH]: FLOW.replaceAll("checked", "seen"),
        [TESTS_PATH]: SCENARIOS.replace(".checked", ".seen"),
      });
    });

    it("a constant in cells and clauses, and a field in a spread", async () => {
      const text = `const ¦N: Int = 2  type T { ¦a: Int }  skill S() { executor code  attempts N }
        decision D(t: T, n: Int) -> T first { when * | N then { ...t, a: N } otherwise t }`;
      const plain = text.replaceAll("¦", "");
      const [constant, field] = [text.replace("¦a", "a"), text.replace("¦N", "N")];
      expect((await renamed(NEW, constant, "M"))[NEW]).to.equal(plain.replaceAll("N", "M"));
      expect((await renamed(NEW, field, "b"))[NEW]).to.equal(plain.replaceAll("a:", "b:"));
    });

    it("a name in both of its Unicode forms", async () => {
      const text = `function f(¦số: Int) -> Int = ${"số".normalize("NFD")} + 1`;
      expect(await renamed(NEW, text, "n")).to.deep.equal({
        [NEW]: "function f(n: Int) -> Int = n + 1",
      });
    });

    it("nothing that would clash, hide a name or miss a use", async () => {
      const box = cursorAt(DATA, "Box");
      expect(await refusal(DATA_PATH, box, "Terms")).to.match(/would clash: .*already/);
      expect(await refusal(DATA_PATH, box, "a b")).to.include("is not a name");
      const hiding = "function f(a: Int) -> Int = sum([1], ¦b => a + b)";
      expect(await refusal(NEW, hiding, "a")).to.include("hide another name");
      expect(await refusal(FLOW_PATH, cursorAt(FLOW, "it.no"), "x")).to.include("Only a name");
      await editor.type(NEW, "type T { box: Box");
      expect(await refusal(DATA_PATH, box, "Crate")).to.include("new.way has a syntax error");
    });
  });

  it("lists the symbols of a document, and those of every pack", async () => {
    const symbols = await editor.ask("documentSymbol", FLOW_PATH, FLOW);
    expect(
      symbols.map(({ name, children }) => [name, ...children.map((one) => one.name)]),
    ).to.deep.equal([
      ["CHECK", "limit", "DONE", "reading", "checked"],
      ["MAIN", "begin", "done"],
    ]);
    const found = await editor.connection.sendRequest("workspace/symbol", { query: "lg" });
    expect(found.map(({ location }) => editor.show(location))).to.deep.equal([
      "air/air.way:1 «Leg»",
    ]);
  });

  it("marks names by what they are, even if they are spelt like keywords", async () => {
    const text = 'function f(type: Box) -> Text = "📦${type.no}"';
    const { data } = await editor.ask("semanticTokens/full", NEW, text);
    const { tokenTypes } = editor.capabilities.semanticTokensProvider.legend;
    const marked = decode(data).map(
      ({ character, length, type }) =>
        `${text.slice(character, character + length)} ${tokenTypes[type]}`,
    );
    expect(marked).to.deep.equal([
      "f function",
      "type parameter",
      "Box struct",
      "type parameter",
      "no property",
    ]);
  });

  it("formats a document, unless it has a syntax error", async () => {
    const edits = (text) => editor.ask("formatting", NEW, text, { options: { tabSize: 8 } });
    const changes = { [editor.uriOf(NEW)]: await edits("enum  E{A\r\nB} // 📦") };
    expect(editor.applied({ changes })).to.deep.equal({ [NEW]: "enum E { A, B } // 📦\n" });
    expect(await edits("enum E {")).to.deep.equal([]);
  });

  describe("offers to", () => {
    async function fixes(text) {
      const { textDocument, position } = await editor.type(NEW, text);
      const range = { start: position, end: position };
      const request = { textDocument, range, context: { diagnostics: [] } };
      const actions = await editor.connection.sendRequest("textDocument/codeAction", request);
      return actions.map(({ title, edit }) => ({ title, texts: editor.applied(edit) }));
    }

    it("write what was meant", async () => {
      expect(await fixes("\uFEFFtype 𠀀 { a: ¦Bxo }")).to.deep.equal([
        { title: "Change to `Box`", texts: { [NEW]: "\uFEFFtype 𠀀 { a: Box }" } },
      ]);
      const [{ texts }] = await fixes(inWorkflow("let x = ¦cutOff"));
      expect(texts[NEW]).to.equal(inWorkflow("let x = case.cutOff"));
    });

    for (const [statement, from, to] of [
      ["let x = ¦case.price", "reads cutOff", "reads cutOff, price"],
      ['send s = ¦BANK(text: "")', "channels CHAT", "channels CHAT, BANK"],
      ["task t = ¦Search()", "channels CHAT", "channels CHAT\n  tools lookUp"],
    ]) {
      it(`grant what \`${statement}\` needs`, async () => {
        const [{ texts }] = await fixes(inWorkflow(statement));
        expect(texts).to.deep.equal({ [DATA_PATH]: DATA.replace(from, to) });
      });
    }

    it("add the missing row of a table, in its columns", async () => {
      const head = "decision ¦D(t: Terms, n: Int) -> Int unique {\n";
      const [{ texts }] = await fixes(`${head}when PREPAID|* then 1\nwhen CREDIT|<=1_000 then 2 }`);
      expect(texts[NEW].split("\n").slice(1)).to.deep.equal([
        "  when PREPAID | *        then 1",
        "  when CREDIT  | <= 1_000 then 2",
        "  when CREDIT  | > 1_000  then TODO",
        "}",
      ]);
    });

    for (const [type, ...cells] of [
      ["Decimal?", "< 0", "(1.5..2]", "7"],
      ["Int?", "null", "[1..3]", "> 4"],
      ["Text?", '"a  b", "\\${"'],
      ["Text", 'not "a", "b"'],
      ["Duration", "<= 2h"],
      ["Bool?", "true"],
      ["Terms?", "null"],
    ]) {
      it(`fill just the gap in ${type}: ${cells.join("; ")}`, async () => {
        const rows = cells.map((cell) => `when ${cell} then 1`).join("\n");
        const [{ texts }] = await fixes(`decision ¦D(x: ${type}) -> Int unique { ${rows} }`);
        expect(errorsOf({ [NEW]: texts[NEW].replace("TODO", "2") })).to.deep.equal([]);
      });
    }
  });
});

function decode(data) {
  let [line, character] = [0, 0];
  return Array.from({ length: data.length / 5 }, (_, index) => {
    const [down, along, length, type, modifiers] = data.slice(index * 5);
    [line, character] = [line + down, down === 0 ? character + along : along];
    return { line, character, length, type, modifiers };
  });
}
