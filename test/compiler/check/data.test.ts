import { expect } from "chai";
import { accepts, asIs, hints, linked, reports } from "../inline.js";

describe("definitions of data", () => {
  accepts(asIs, [
    "type Tree { children: [Tree] = [], parent: Tree? }",
    "case D key a, b { a: Terms, b: Int } message M for D keep 0s broadcast { b: Int, a: Terms }",
    'type T { at: Instant ensure at > now else "past" } type U { t: T = { at: "2031-01-01T00:00:00Z" } }',
    'type T { a: Int?, ensure a == null or a > 0 else "${a + 1}" }',
  ]);

  reports(asIs, {
    "type T { } enum T { A }": "duplicate-name «T» there is already a definition called `T`",
    "type T { a: Int a: Text }": "duplicate-name «a» there is already a field called `a`",
    "enum E { A, A }": "duplicate-name «A» there is already a member called `A`",
    "enum E { }": "empty-enum «E» E has no members",
    "type Text { }": "reserved-name «Text» `Text` is a built-in type",
    "type T { a: [Bxo] = [{ b: ONE }] }": "unknown-name «Bxo» there is no type called `Bxo`",
    "type T { a: Count }": "wrong-kind «Count» `Count` is a skill, not a type",
    "type A { b: B } type B { a: A }":
      "recursion «B» A always contains itself, so it has no value: A → B → A",
    "function f() -> Int = g() function g() -> Int = f()":
      "recursion «f» `f` depends on itself: f → g → f",
    "type T { t: T? = {} }": "recursion «{}» `T.t` depends on itself: T.t → T.t",
    "case D key k { a: Int }": "unknown-fact «k» D has no fact `k`",
    "case D key k { k: Code? }": "invalid-key «Code?» a key field cannot be Code?",
    "case D key k { k: Code a: Int }":
      "fact-needs-default «a» `a` has no value when a case of D is new",
    "message M for C { }": "missing-key «M» M lacks `no`, a key field of C",
    "message M for C { no: Text }":
      "invalid-key «Text» `no` must have the type that it has in C's key",
    "type T { a: Int = 0.5 }": "type-mismatch «0.5» expected Int, found Decimal",
    "type T { a: Decimal = 1 / 0 }": "invalid-constant «1 / 0» this has no value: division by zero",
    "type T { a: Instant = f() } function f() -> Instant = now":
      "not-constant «f» a constant may not depend on `now`, which `f` reads",
    'type T { a: Int ensure a > 0 else "too small" } type U { t: T = { a: 0 } }':
      "invalid-constant «{ a: 0 }» this default is refused: too small",
    "skill S() { }": "missing-executor «S» S does not say who runs it",
    "skill S() { executor robot }": "invalid-clause «robot» `robot` is not an executor",
    "skill S() { executor code timeout 60 }":
      "invalid-clause «60» `timeout` takes a duration above zero",
  });

  it("knows what other languages call its types", () => {
    expect(hints("type T { a: String }")).to.deep.equal(["did you mean `Text`?"]);
  });

  it("works out defaults in the order that they need each other", () => {
    const program = linked(`
      type Outer { inner: Inner = make(), wait: Duration = -2 * 1h }
      function make(n: Int = 2 + 3) -> Inner = { n: n }
      type Inner { n: Decimal, code: Code = "a b" }`);
    expect(program.get("type", "Outer").fields.map((field) => field.default)).to.deep.equal([
      { n: "5", code: "AB" },
      "-PT2H",
    ]);
  });

  it("fills in a skill's defaults", () => {
    const program = linked("skill S() { executor code backoff 2h }");
    expect(program.get("skill", "S")).to.deep.include({
      handler: "S",
      model: "default",
      timeoutMs: 60_000,
      retry: { attempts: 3, backoffMs: 7_200_000, maxBackoffMs: 7_200_000 },
    });
    expect(program.get("skill", "Ask")).not.to.have.property("timeoutMs");
  });
});
