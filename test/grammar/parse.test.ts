import { expect } from "chai";
import { parse } from "../../grammar/parse.js";
import { DefinitionRules } from "../../grammar/rules/definition-rules.js";

function only(text: string) {
  const { declarations, problems } = parse("a.way", text, 200);
  expect(problems).to.deep.equal([]);
  expect(declarations).to.have.length(1);
  return declarations[0];
}

function shape(node) {
  switch (node.kind) {
    case "binary":
      return `(${shape(node.left)} ${node.operator} ${shape(node.right)})`;
    case "not":
    case "negate":
      return `(${node.kind} ${shape(node.of)})`;
    case "if":
      return `(if ${shape(node.condition)} ${shape(node.whenTrue)} ${shape(node.whenFalse)})`;
    case "field":
      return `${shape(node.of)}.${node.name.text}`;
    default:
      return node.name.text;
  }
}

const expression = (text: string) => only(`function f() -> Int = ${text}`).body;
const names = (items) => items.map((item) => (item.name ?? item).text);

describe("parse", () => {
  it("has a grammar in which Chevrotain finds no ambiguity", () => {
    expect(() => new DefinitionRules({ validate: true })).not.to.throw();
  });

  for (const [text, expected] of Object.entries({
    "a or b and not c == d": "(a or (b and (not (c == d))))",
    "not a and b": "((not a) and b)",
    "a < b ?? c + d * -e.f": "(a < (b ?? (c + (d * (negate e.f)))))",
    "a - b - c % d": "((a - b) - (c % d))",
    "-a * b in c": "(((negate a) * b) in c)",
    "if a then b else c or d": "(if a b (c or d))",
  })) {
    it(`reads ${text} as ${expected}`, () => expect(shape(expression(text))).to.equal(expected));
  }

  it("takes every keyword as the name of a field", () => {
    const words = ["type", "key", "ensure", "in", "or", "and", "if", "not", "null", "case", "else"];
    const fields = words.map((word) => `${word}: Int = 1`).join(" ");
    expect(names(only(`type T { ${fields} }`).fields)).to.deep.equal(words);
    expect(names(expression(`{ ${words.join(": a ")}: a }`).fields)).to.deep.equal(words);
  });

  it("tells a fact called like a clause from that clause", () => {
    const { clauses } = only(
      `role R { reads a, owner, scope writes channels tools t, owner "x" context 2 messages, budget 1 calls, 2 tokens }`,
    );
    expect(clauses.map(({ kind, names: listed }) => [kind, ...names(listed ?? [])])).to.deep.equal([
      ["reads", "a", "owner", "scope"],
      ["writes", "channels"],
      ["tools", "t"],
      ["owner"],
      ["context"],
      ["budget"],
    ]);
  });

  it("needs no line breaks in a workflow whose names are keywords", () => {
    const { body } = only(
      "workflow W() for C owner R { each key = in in key key in join any limit limit keep { " +
        "review review = after { by other than by, to remind every {} after after {} } " +
        "yield after after after { complete review } } complete if }",
    );
    const [each, complete] = body.statements;
    expect([each.item.text, shape(each.list), each.join.keep]).to.deep.equal(["in", "key", true]);
    expect(each.body.statements[0].clauses.map(({ kind }) => kind)).to.deep.equal([
      "by other than",
      "remind",
      "after",
    ]);
    expect(each.clauses[0].body.statements[0].call.name.text).to.equal("review");
    expect(complete.call.name.text).to.equal("if");
  });

  it("tells ranges from lists and groups, and a row's result from the next row", () => {
    const { rows } = only(
      "decision D(a: Int) -> Int first { when (0..5] then a when [1, 2] then a when (1), not_, >= -2, [1..2) then a }",
    );
    expect(rows.map(({ cells }) => cells[0].tests.map(({ kind }) => kind))).to.deep.equal([
      ["range"],
      ["value"],
      ["value", "value", "value", "range"],
    ]);
  });

  it("reads every line of a scenario", () => {
    const { lines } = only(`scenario "all" {
      stub A stub A takes 5m = 1 stub A fails "why" 2 times
      publish M(a: 1) thread "t" id "m" for W.s["k"] post C() advance 2h
      approve s by "x" reject s "no" correct s with 1 finish s with 1 by "y" retry s
      deliver s as SENT refused CONFLICT approve s use C("k")
      expect W.s["a"]["b"] is FAILED expect calls(A)[0].n == 1 }`);
    expect(lines.map(({ kind }) => kind).join()).to.equal(
      "stub,stub,stub,publish,post,advance,approve,reject,correct,finish,retry,deliver,refused,use,expect state,expect",
    );
    expect(lines[14].subject.keys).to.have.length(2);
  });

  it("reads the lines that set the clock, wait, fail and cancel, and leaves their words free", () => {
    const { lines } = only(`scenario "more" {
      advance to "2031-01-01T00:00:00Z" stub A wait stub wait wait stub wait
      fail W.s["k"] "no" as "CODE" cancel W "why" fail fail "x" cancel cancel "x"
      approve cancel expect fail advance to(2) }`);
    expect(lines.map(({ kind }) => kind).join()).to.equal(
      "advance to,stub,stub,stub,fail,cancel,fail,cancel,approve,expect,advance",
    );
    expect(lines.slice(1, 4).map(({ waits }) => waits)).to.eql([true, true, false]);
  });

  it("resolves escapes, and leaves a pattern's backslashes alone", () => {
    expect(expression(String.raw`"a\n\"\\ \u{1F69A} \d+\$ $ \${x}"`).parts).to.deep.equal([
      'a\n"\\ 🚚 \\d+\\$ $ ${x}',
    ]);
  });

  it("nests text and records within an interpolation", () => {
    const { parts } = expression('"""say "${f("}${{ a: 1 }.a}")}"\r\nnow""""');
    expect([parts[0], parts[1].kind, parts[2]]).to.deep.equal(['say "', "call", '"\nnow"']);
  });

  it("keeps comments, and gives `///` lines to what follows", () => {
    const text = "// plain\n/// One.\n/// Two.\ntype T {\n  /// A field.\n  a: Int // last\n}";
    const { declarations, comments } = parse("a.way", text, 200);
    expect([declarations[0].doc, declarations[0].fields[0].doc]).to.deep.equal([
      "One.\nTwo.",
      "A field.",
    ]);
    expect(comments.map(({ span }) => text.slice(span.start, span.end))).to.deep.equal([
      "// plain",
      "/// One.",
      "/// Two.",
      "/// A field.",
      "// last",
    ]);
  });
});
