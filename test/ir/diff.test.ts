import { expect } from "chai";
import { diffPrograms } from "../../src/ir/diff.js";
import { programOf, withWorkflow } from "./programs.js";

function diff(before: string, after: string) {
  const words = ({ change, kind, name }) => `${change} ${kind} ${name}`;
  const stored = JSON.parse(JSON.stringify(programOf(before)));
  return diffPrograms(stored, programOf(after)).flatMap((it) => [
    words(it),
    ...it.parts.map(words),
  ]);
}

describe("the difference between two programs", () => {
  it("is empty for the same text, also once it has been stored", () => {
    const text = withWorkflow("task a = Count()");
    expect(diff(text, text)).to.eql([]);
  });

  it("names definitions, fields and members", () => {
    const before = "enum E { A, B } type Gone { x: Int } type T { a: Int, b: Int }";
    expect(
      diff(before, "enum E { B, A, C } type New { x: Int } type T { a: Text, c: Int }"),
    ).to.eql([
      "changed enum E",
      "added member C",
      "changed clause order",
      "added type New",
      "changed type T",
      "changed field a",
      "added field c",
      "removed field b",
      "removed type Gone",
    ]);
  });

  it("names steps and rules", () => {
    const before = withWorkflow("task a = Count() task b = Count()");
    const rule = 'rule paid on Paid { alert "paid" }';
    expect(
      diff(before, withWorkflow('task a = Count(n: 1) task c = Label() alert "x"', rule)),
    ).to.eql([
      "changed process FULFIL",
      "added rule paid",
      "changed workflow SHIP",
      "changed step a",
      "added step c",
      "changed clause statements",
      "removed step b",
    ]);
  });

  it("notices a step that only moved", () => {
    const [before, after] = ["if true { } task a = Count()", "if true { task a = Count() }"];
    expect(diff(withWorkflow(before), withWorkflow(after))).to.eql([
      "changed workflow SHIP",
      "changed clause order",
    ]);
  });

  it("matches rows by their cells", () => {
    const table = (rows) => `decision D(n: Int) -> Int first { ${rows} otherwise 0 }`;
    const before = table("when 1 then 1  when 2 then 2  when 3 then 3");
    expect(diff(before, table("when 9 then 9  when 1 then 1  when 2 then 5"))).to.eql([
      "changed decision D",
      "added row 1",
      "changed row 3",
      "removed row 3",
    ]);
  });

  it("uses the language's words for clauses", () => {
    const skill = (clauses) => `skill S() { executor code ${clauses} }`;
    expect(diff(skill(""), skill("timeout 5s concurrency 2"))).to.have.members([
      "changed skill S",
      "changed clause timeout",
      "added clause concurrency",
    ]);
  });
});
