import { expect } from "chai";
import { linked } from "../inline.js";

const NOW = Date.parse("2030-01-01T00:00:00Z");
const PARAMETERS = `c: Code = "AB1", t: Text = "ab 1", none: Code?, i: Int = 3, box: Box = { no: "b 1" }, noBox: Box?`;

describe("the value of a compiled expression", () => {
  const cases: [type: string, expression: string, value: unknown][] = [
    ["Int", "1 + 2 * 3 - 7 % 4", 4],
    ["Decimal", "i", "3"],
    ["Decimal", "i / 2 + 0.10", "1.6"],
    ["Decimal", "-0.50", "-0.5"],
    ["Decimal", "100_000_000_000_000_000_000", "100000000000000000000"],
    ["Decimal", "round(2.345, places: 2) + floor(1.9)", "3.35"],
    ["[Decimal]", "[1, 2.5, i] + [i]", ["1", "2.5", "3", "3"]],
    ["[Int?]", "[null, i] + []", [null, 3]],
    ["Decimal?", "if i > 5 then null else if i > 2 then i else 0.5", "3"],
    ["Code", 'none ?? "x y"', "XY"],
    ["Text", 'none ?? "x y"', "x y"],
    ["Text", 'if i > 5 then c else "x y"', "x y"],
    ["Text", '"${none ?? "n/a"}, ${none}${i} ${CREDIT} ${1.50}"', "n/a, 3 CREDIT 1.5"],
    ["[Text]", '[c, "x y"]', ["AB1", "x y"]],
    ["Code", '"bk ${i}"', "BK3"],
    [
      "[Bool]",
      '[c == t, t == c, "ab1" == c, t == "AB1", none == t]',
      [true, true, true, false, false],
    ],
    ["[Bool]", '[t in [c], c in [t], c in ["x", "ab1"], t in ["AB1"]]', [true, true, true, false]],
    [
      "[Bool]",
      "[i == 3.0, 3.0 in [i], CREDIT in [Terms.PREPAID], i in []]",
      [true, true, false, false],
    ],
    ["Box", '{ no: "z 9", weight: i }', { no: "Z9", seal: null, weight: "3" }],
    ["Bool", '{ no: "b1" } == box and box != { no: "b1", seal: "s" }', true],
    ["Box?", 'map([{ no: "q 1" }], b => b)[0]', { no: "Q1", seal: null, weight: "0" }],
    ["Code?", "noBox?.no", null],
    ["Code?", "[{ box: box }][0]?.box.no", "B1"],
    ["Instant", 'now + 1d - "PT1H" + 2 * 30m', "2030-01-02T00:00:00Z"],
    ["Duration", 'now - "2029-12-31T07:00:00+07:00"', "P1D"],
    ["Decimal", "1h30m / 1h", "1.5"],
    ["Bool", 'date(now, "America/Lima") < "2030-01-01"', true],
    ["Instant", 'instant("2030-01-01", "17:00", "Asia/Bangkok")', "2030-01-01T10:00:00Z"],
    ["[Int]", "map(range(1, 2), i => sum(range(1, 3), j => i * j))", [6, 12]],
    [
      "[Int]",
      "[count([1, 2, 3], i => i > 1), sum([]), max([i, 7]) ?? 0, int(t) ?? -1]",
      [2, 0, 7, -1],
    ],
    ["Decimal", "sum([box], b => b.weight + 1)", "1"],
    ["Text?", String.raw`extract(t, "\d+$")`, "1"],
    ["Int", "twice() + twice(b: 1) + twice(5, b: 0)", 4 + 3 + 5],
  ];
  for (const [type, expression, value] of cases) {
    it(`${expression} as ${type}`, () => {
      const program = linked(`
        function twice(a: Int = two(), b: Int = 2) -> Int = a + b
        function two() -> Int = 2
        function f(${PARAMETERS}) -> ${type} = ${expression}`);
      expect(program.call("f", {}, NOW).result).to.deep.equal(value);
    });
  }

  it("lets names such as `constructor` be ordinary", () => {
    const program = linked(`
      enum valueOf { toString }
      type constructor { hasOwnProperty: valueOf = toString }
      function toString(length: constructor = {}) -> valueOf = length.hasOwnProperty`);
    expect(program.call("toString", {}, NOW).result).to.equal("toString");
  });
});
