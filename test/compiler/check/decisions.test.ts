import { expect } from "chai";
import { accepts, linked, reports } from "../inline.js";

const table = (rest: string) => `decision D(n: Int?, terms: Terms) -> ${rest}`;

describe("decision tables", () => {
  accepts(table, [
    "Int unique { when null | * then 0 when not null | * then n }",
    "Int first { when > 0, -1 | != CREDIT then n otherwise 0 }",
  ]);

  reports(table, {
    "Int first { when 1 then 1 }":
      "wrong-cell-count «1» this row has 1 cell, but D has 2 parameters",
    "Int first { when n | * then 1 }":
      "not-constant «n» a cell is a constant, so it cannot use `n`",
    'Int first { when "a" | * then 1 }': 'type-mismatch «"a"» expected Int?, found Text',
    "Int first { when * | > PREPAID then 1 }":
      "invalid-cell «> PREPAID» Terms has no order, so it takes no comparison or range",
    "Int first { when not 1 | * then n }": "may-be-null «n» `n` may be null here",
    "Text collect sum { }":
      "invalid-policy «collect sum» `collect sum` needs a result that is a number or a duration, not Text",
    "Int priority { otherwise 1 }":
      "invalid-policy «priority» `priority` needs a result that is an enum or a record with an enum field, not Int",
    "Int unique { when not null | * then 1 when null | PREPAID then 2 }":
      "decision-gap «D» no row of D matches (n: null, terms: CREDIT)",
    "Int unique { when * | * then 1 when 5 | CREDIT then 2 }":
      "decision-overlap «when 5 | CREDIT then 2» rows 1 and 2 of D both match (n: 5, terms: CREDIT)",
    "Int collect { when (1..2) | * then 1 }":
      "decision-empty-cell «(1..2)» row 1 of D can never fire: no value of `n` matches its cell",
  });

  it("turns cells into constants of the parameter's type", () => {
    const program = linked(`
      function most() -> Int = 5
      decision D(x: Decimal) -> Int collect { when not -1, (0..most() * 2], >= 20.0 then 1 }`);
    expect(program.get("decision", "D").rows[0].cells).to.deep.equal([
      {
        not: true,
        tests: [
          { kind: "value", value: "-1" },
          {
            kind: "range",
            from: { value: "0", included: false },
            to: { value: "10", included: true },
          },
          { kind: "range", from: { value: "20", included: true } },
        ],
      },
    ]);
  });

  it("gives each policy's result its type", () => {
    const policies = {
      collect: "[Int]",
      "collect sum": "Int",
      "collect max": "Int?",
      "collect count": "Int",
    };
    const results = Object.entries(policies).map(
      ([policy, type]) =>
        linked(`decision D(n: Int) -> Int ${policy} { when * then 2 when 1 then 3 }
        function f() -> ${type} = D(1)`).call("f", {}, 0).result,
    );
    expect(results).to.deep.equal([[2, 3], 5, 3, 2]);
  });
});
