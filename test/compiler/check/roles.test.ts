import { expect } from "chai";
import { compile } from "../../../src/compiler/compile.js";
import { findDefinition } from "../../../src/ir/catalog.js";

const BASE = `
case B key no { no: Code, customer: Text = "", begins: Int = 0, ends: Int = 0 }
message Requested for B { no: Code }
message Claimed for B { no: Code }
message Noted for B { no: Code }
process P for B on failure hold { begin on Requested {}  rule note on Noted { complete } }`;

function compiled(text) {
  const source = `${text}\n${BASE}`;
  const { program, diagnostics } = compile([{ path: "a.way", text: source }]);
  return { role: program && findDefinition(program, "role", "S"), diagnostics };
}
const codesOf = (text) => compiled(text).diagnostics.map(({ code }) => code);

describe("a role's `begins`", () => {
  it("needs a scope, and a process that begins on the message", () => {
    expect(codesOf("role S { scope B.customer  begins Requested }")).to.eql([]);
    expect(codesOf("role S { begins Requested }")).to.eql(["invalid-begins"]);
    expect(codesOf("role S { scope B.customer  begins Noted }")).to.eql(["invalid-begins"]);
  });

  it("is suggested where `publishes` could never work", () => {
    const [warning] = compiled("role S { scope B.customer  publishes Requested }").diagnostics;
    expect(warning).to.include({
      code: "publishes-cannot-begin",
      hint: "write `begins Requested`",
    });
  });

  it("is not suggested where `publishes` can work", () => {
    const claims = "process C for B on failure hold { begin on Claimed {} }";
    for (const text of [
      "role S { publishes Requested }",
      "role S { scope B.no  publishes Requested }",
      "role S { scope B.customer  publishes Noted }",
      `role S { scope B.customer  begins Requested  publishes Claimed } ${claims}`,
    ]) {
      expect(codesOf(text), text).to.eql([]);
    }
  });

  it("stays a name in a list of facts", () => {
    for (const [clauses, reads, writes, begins] of [
      ["reads customer begins ends", ["customer", "begins", "ends"], []],
      ["reads customer, begins, ends", ["customer", "begins", "ends"], []],
      ["reads ends begins writes customer", ["ends", "begins"], ["customer"]],
      ["reads customer writes begins ends", ["customer"], ["begins", "ends"]],
      ["reads ends begins Requested", ["ends"], [], ["Requested"]],
      ["reads ends begins begins Requested", ["ends", "begins"], [], ["Requested"]],
    ]) {
      const { role } = compiled(`role S { scope B.customer ${String(clauses)} }`);
      expect([role.reads, role.writes, role.begins], clauses).to.eql([reads, writes, begins]);
    }
  });
});
