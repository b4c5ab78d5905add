import { expect } from "chai";
import { asIs, hints, inWorkflow, problems, reports } from "./inline.js";

describe("syntax errors", () => {
  reports(asIs, {
    "type T { a Int }": "syntax «Int» expected `:`, found `Int`",
    "type T { a: }": "syntax «}» expected a type, found `}`",
    "type T { a: Int": "syntax «Int» expected a field or `}` after this, found the end of the file",
    "function f() -> Int = g(1 2)": "syntax «2» expected `,` or `)`, found `2`",
    "function f() -> Int = 1 + )": "syntax «)» expected an expression, found `)`",
    "workflow W() for C { }": "syntax «{» expected `owner`, found `{`",
    "decision D(a: Int) -> Int { }":
      "syntax «{» expected a hit policy: `unique`, `any`, `first`, `priority` or `collect`, found `{`",
    "decision D(a: Int) -> Int first { otherwise 1 when 1 then 2 }":
      "syntax «when» expected `}`, since `otherwise` comes last, found `when`",
    "process P for C { rule r { } }": "syntax «{» expected `on`, `when` or `at`, found `{`",
    "role X { owner “a” }": "unexpected-character «“» a curly quote (U+201C) cannot stand here",
    "type\u00A0T { }": "unexpected-character «\u00A0» a no-break space (U+00A0) cannot stand here",
    "type T { a: Int; }": "unexpected-character «;» `;` has no meaning here",
    "function f() -> Duration = 2hours":
      "invalid-number «2hours» `2hours` is neither a number nor a duration",
    'role X { owner "a }\n': 'unclosed-text «"a }» this text has no closing quote',
    'role X { owner """a }': 'unclosed-text «"""» this text has no closing `"""`',
    "type T { __proto__: Int }": "reserved-name «__proto__» `__proto__` cannot be used as a name",
    "t\0y\0":
      "not-utf-8 «\0» this file holds a NUL or half of a surrogate pair, so it is not UTF-8 text",
  });

  it("suggests the keyword that was meant", () => {
    expect(hints(inWorkflow("taks t = Count()"))).to.deep.equal(["did you mean `task`?"]);
    expect(hints(inWorkflow("task t = Count() { atempts 2 }"))).to.deep.equal([
      "did you mean `attempts`?",
    ]);
    expect(hints("worklfow W() for C owner R { }")).to.deep.equal(["did you mean `workflow`?"]);
    expect(hints(inWorkflow("if flag && flag { }"))).to.deep.equal(["write `and`"]);
  });

  it("reports each broken definition once, and still checks the others", () => {
    const text = [
      "type A { a: Int",
      "enum E { ONE, TWO. }",
      "skil S(a: A) -> E { executor code }",
      "function f(a: A) -> E = if a.b == ONE then TWO else missing",
      inWorkflow("task t = S(a: { b: ONE }) let one = ONE set case.n = t.anything"),
    ].join("\n");
    expect(problems(text)).to.deep.equal([
      "syntax «Int» expected a field or `}` after this, found the next definition",
      "syntax «.» expected a member or `}`, found `.`",
      "syntax «skil» expected a definition, found `skil`",
      "unknown-name «missing» there is no value called `missing`",
    ]);
  });
});
