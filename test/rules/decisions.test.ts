import { expect } from "chai";
import { pureScope } from "../../src/rules/scope.js";
import { Refusal } from "../../src/values/refusal.js";
import { linkSource, NOW } from "./source.js";

function decide(table, ...inputs) {
  const linked = linkSource(`
    enum Grade { HIGH, MEDIUM, LOW }
    type Verdict { note: Text  risk: Grade  cost: Grade? }
    decision Table(n: Int) -> ${table}`);
  return inputs.map((n) => Object.values(linked.call("Table", { n }, NOW)));
}

describe("hit policies", () => {
  const amounts = "{ when > 0 then 2.5  when > 1 then n  when > 2 then 2.5 }";
  const grades = "{ when * then null  when > 0 then LOW  when > 1 then HIGH  when > 2 then HIGH }";

  for (const [table, atZero, atThree] of [
    ["Int unique { when < 1 then 10  when >= 1 then n * 2 }", [10, [1]], [6, [2]]],
    ["Int first { when 3 then 1  when > 0 then 2  otherwise 9 }", [9, [3]], [1, [1]]],
    ["Int any { when > 0 then 1  when > 1 then 1  when <= 0 then 2 }", [2, [3]], [1, [1, 2]]],
    [`Grade? priority ${grades}`, [null, [1]], ["HIGH", [3]]],
    [
      `Grade? collect priority ${grades}`,
      [[null], [1]],
      [
        ["HIGH", "HIGH", "LOW", null],
        [1, 2, 3, 4],
      ],
    ],
    [
      `Decimal collect ${amounts}`,
      [[], []],
      [
        ["2.5", "3", "2.5"],
        [1, 2, 3],
      ],
    ],
    [`Decimal collect sum ${amounts}`, ["0", []], ["8", [1, 2, 3]]],
    [`Decimal collect min ${amounts}`, [null, []], ["2.5", [1, 2, 3]]],
    [`Decimal collect max ${amounts}`, [null, []], ["3", [1, 2, 3]]],
    [`Decimal collect count ${amounts}`, [0, []], [3, [1, 2, 3]]],
    ["Int collect count { when > 0 then 7  otherwise 7 }", [1, [2]], [1, [1]]],
    [
      "Duration collect sum { when > 0 then 20h  when > 1 then 5h }",
      ["PT0S", []],
      ["P1DT1H", [1, 2]],
    ],
  ]) {
    it(table, () => expect(decide(table, 0, 3)).to.deep.equal([atZero, atThree]));
  }

  it("ranks records by their enum fields from left to right, and ties by row", () => {
    const table = `Verdict collect priority {
      when * then { note: "a", risk: LOW, cost: HIGH }
      when * then { note: "b", risk: HIGH }
      when * then { note: "d", risk: HIGH, cost: LOW }
      when * then { note: "c", risk: HIGH, cost: LOW }
    }`;
    const [[verdicts]] = decide(table, 0);
    expect(verdicts.map(({ note }) => note)).to.deep.equal(["d", "c", "b", "a"]);
  });

  it("finds rows on either side of the blocks of a long table's index", () => {
    const rows = Array.from({ length: 4100 }, (_, n) => `when ${n} then ${n}`).join("\n");
    const inputs = [31, 2047, 2048, 4099];
    expect(decide(`Int unique { ${rows} otherwise -1 }`, ...inputs, 4100)).to.deep.equal([
      ...inputs.map((n) => [n, [n + 1]]),
      [-1, [4101]],
    ]);
  });
});

describe("calling a decision", () => {
  const linked = () =>
    linkSource(`
      decision Inner(n: Int) -> Int first { when 0 then 0  otherwise 1 }
      decision Outer(n: Int = 5) -> Int unique { when * then Inner(n) }
      function both() -> Int = Outer(0) + Inner(1)`);

  it("tells the audit of each one that is evaluated", () => {
    const audit = [];
    const program = linked();
    const scope = { ...pureScope(NOW), decided: (...entry) => audit.push(entry) };
    program.evaluate(program.get("function", "both").body, scope);
    expect(audit).to.deep.equal([
      ["Inner", [1]],
      ["Outer", [1]],
      ["Inner", [2]],
    ]);
  });

  it("gives an outside caller the rows of that decision alone", () => {
    expect(linked().call("Outer", {}, NOW)).to.deep.equal({ result: 1, rows: [1] });
    expect(linked().call("both", {}, NOW)).to.deep.equal({ result: 1, rows: [] });
  });

  it("refuses a name that it does not know", () => {
    expect(() => linked().call("outer", {}, NOW)).to.throw(Refusal, "did you mean `Outer`?");
  });
});
