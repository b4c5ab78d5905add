import { expect } from "chai";
import { EvaluationError } from "../../src/rules/evaluation-error.js";
import { pureScope } from "../../src/rules/scope.js";
import { Refusal } from "../../src/values/refusal.js";
import { linkSource, NOW } from "./source.js";

const PRELUDE = `
  enum Terms { PREPAID, CREDIT }
  type Box { no: Code  weight: Decimal = 1  seal: Text? }
  function scaled(amount: Decimal, by: Int = 2) -> Decimal = amount * by
`;
// Arguments keep a faulty expression from being caught already by the compiler.
const PARAMETERS = `
  zero: Int = 0, largest: Int = 9007199254740991, nothing: Int?, noBox: Box?, nonsense: Text = "(",
  day: Date, boxes: [Box] = [{ no: "a 1", weight: 2.5 }, { no: "b2", seal: "S" }], none: [Decimal] = []
`;

function evaluate(type, expression, prelude = "") {
  const source = `${PRELUDE} ${prelude} function subject(${PARAMETERS}) -> ${type} = ${expression}`;
  return linkSource(source).call("subject", { day: "2030-03-10" }, NOW).result;
}

const VALUES = {
  literals: [
    ["Int", "50_000_000", 50_000_000],
    ["Decimal", "0.850", "0.85"],
    ["[Duration]", "[500ms, 90s, 15m, 2h, 7d]", ["PT0.5S", "PT1M30S", "PT15M", "PT2H", "P7D"]],
    [
      "Text",
      '"${1} ${nothing}${0.50} ${Terms.CREDIT} ${now}"',
      "1 0.5 CREDIT 2030-01-01T00:00:00Z",
    ],
    ["Box", '{ no: "c 3" }', { no: "C3", weight: "1", seal: null }],
    ["[Decimal?]", "[1, 0.5, null]", ["1", "0.5", null]],
    ["Int", "{ constructor: 1, toString: 2 }.constructor", 1],
  ],
  arithmetic: [
    ["Int", "1 + 2 * 3 - -4", 11],
    ["[Int]", "[7 % 3, -7 % 3, -6 % 3, -zero, zero * -1]", [1, -1, 0, 0, 0]],
    [
      "[Decimal]",
      "[0.1 + 0.2, 1.5 - 1.5, 1.25 * 4, 7 / 2, 5.5 % 2]",
      ["0.3", "0", "5", "3.5", "1.5"],
    ],
    ["Decimal", "2 / 3", `0.${"6".repeat(33)}7`],
    ["Decimal", "1000 / 3", `333.${"3".repeat(31)}`],
    ["Decimal", "1 / 3000", `0.000${"3".repeat(34)}`],
    ["Decimal", "1 / 3 + 10", `10.${"3".repeat(32)}`],
    ["Decimal", "largest * 1000.0", "9007199254740991000"],
    ["[Decimal]", "[scaled(1.5), scaled(by: 3, amount: 2)]", ["3", "6"]],
  ],
  logic: [
    ["Int", "if zero > 0 then 1 else if not false and (false or true) then 2 else 3", 2],
    ["[Bool]", "[zero != 0 and 1 / zero > 0, zero == 0 or 1 / zero > 0]", [false, true]],
    [
      "[Bool]",
      "[9 < 10, 9.5 < 10, -2.5 <= -10, 1.0 == 1, 2 >= 2]",
      [true, true, false, true, true],
    ],
    ["[Bool]", "[now < now + 500ms, 9h < 10h, 1d == 24h, day <= day]", [true, true, true, true]],
    [
      "[Bool]",
      "[nothing == 0, nothing == null, [1, 2] == [1, 2], [1] != [2]]",
      [false, true, true, true],
    ],
    ["Bool", "{ a: 1, b: [2] } == { b: [2], a: 1 }", true],
    ["[Bool]", '[code("a1") == lower("A 1"), lower("B 2") in map(boxes, b => b.no)]', [true, true]],
    ["[Bool]", "[3 in [1, 2], 40 in range(1, 50), 51 in range(1, 50)]", [false, true, false]],
    ["Int", "nothing ?? 1 + 1", 2],
    ["Int", "if nothing != null then nothing + 1 else 0", 0],
    ["[Code?]", "[noBox?.no, boxes[0]?.no, boxes[2]?.no, boxes[-1]?.no]", [null, "A1", null, null]],
  ],
  time: [
    ["[Instant]", "[now + 36h, now - 1ms]", ["2030-01-02T12:00:00Z", "2029-12-31T23:59:59.999Z"]],
    [
      "[Duration]",
      "[now - (now + 26h), 1h + 30m, 1h - 1h, 8h * 3]",
      ["-P1DT2H", "PT1H30M", "PT0S", "P1D"],
    ],
    ["Decimal", "90m / 1h", "1.5"],
    [
      "[Date]",
      '[date(now, "Asia/Ho_Chi_Minh"), date(now, "America/Lima")]',
      ["2030-01-01", "2029-12-31"],
    ],
    ["Instant", 'instant(day, "17:00", "Asia/Ho_Chi_Minh")', "2030-03-10T10:00:00Z"],
    // New York's clocks go from 02:00 to 03:00 on that day.
    ["Instant", 'instant(day, "01:30", "America/New_York")', "2030-03-10T06:30:00Z"],
    ["Instant", 'instant(day, "02:30", "America/New_York")', "2030-03-10T07:30:00Z"],
    ["Instant", 'instant(day, "17:00", "America/New_York")', "2030-03-10T21:00:00Z"],
  ],
  lists: [
    ["[Int]", "range(1, 3) + range(5, 4) + [7]", [1, 2, 3, 7]],
    ["[Int]", "[count(boxes), count(boxes, b => b.seal != null)]", [2, 1]],
    ["[Bool]", "[any(boxes, b => b.weight > 2), all(boxes, b => b.weight > 2)]", [true, false]],
    ["[Bool]", "[any(none, x => true), all(none, x => false)]", [false, true]],
    ["[Int]", "map(filter(range(1, 6), n => n % 2 == 0), n => n * n)", [4, 16, 36]],
    [
      "[[Int]]",
      "map([10, 20], a => map([1, 2], b => a + b))",
      [
        [11, 12],
        [21, 22],
      ],
    ],
    ["[Int?]", "[find([1, 2, 3], n => n > 1), find([1], n => n > 1)]", [2, null]],
    ["[[Int]]", "distinct([[2], [1], [2]])", [[2], [1]]],
    ["[Decimal]", "[sum(boxes, b => b.weight), sum(none), sum([1, 2])]", ["3.5", "0", "3"]],
    ["Duration", "sum([20h, 5h])", "P1DT1H"],
    ["[Decimal?]", "[min(boxes, b => b.weight), max([9.5, 10]), min(none)]", ["1", "10", null]],
    ["Instant?", "max([now + 1ms, now])", "2030-01-01T00:00:00.001Z"],
  ],
  numbers: [
    [
      "[Decimal]",
      "[round(2.5), round(-2.5), round(1.005, 2), round(-0.4)]",
      ["3", "-3", "1.01", "0"],
    ],
    [
      "[Decimal]",
      "[round(1250, -2), round(1.5, places: 50), round(1.5, -largest)]",
      ["1300", "1.5", "0"],
    ],
    [
      "[Int]",
      "[floor(1.5), floor(-1.5), ceil(1.5), ceil(-0.5), floor(2), abs(-3)]",
      [1, -2, 2, 0, 2, 3],
    ],
    ["Decimal", "abs(-1.5)", "1.5"],
    [
      "[Int?]",
      '[int(" -12 "), int("1.5"), int(""), int("1e3"), int("9007199254740992"), int(-1.9)]',
      [-12, null, null, null, null, -1],
    ],
    [
      "[Decimal?]",
      '[decimal("1.50"), decimal("1,5"), decimal("1e999999999"), decimal(2)]',
      ["1.5", null, null, "2"],
    ],
  ],
  texts: [
    [
      "[Text]",
      '[lower("ĐÀ"), upper("nẵng"), trim(" a b "), text(true), text(2h)]',
      ["đà", "NẴNG", "a b", "true", "PT2H"],
    ],
    [
      "[Bool]",
      '[contains("abc", "b"), startsWith("abc", "b"), startsWith("abc", "a")]',
      [true, false, true],
    ],
    ["[Bool]", '[matches("a BK12 b", "BK[0-9]+"), matches("a BK12", "^BK")]', [true, false]],
    ["Bool", `matches("${"a".repeat(5000)}!", "^(a+)+$")`, false],
    [
      "[Text?]",
      '[extract("🚢 BK12", "BK([0-9]+)"), extract("a BK12", "BK[0-9]+"), extract("a", "b")]',
      ["12", "BK12", null],
    ],
    ["Code", 'code(" bk 1 ")', "BK1"],
    [
      "[Bool]",
      '[isContainerNo("CSQU3054383"), isContainerNo("CSQU3054384"), isContainerNo("CSQU305438")]',
      [true, false, false],
    ],
  ],
};

const FAULTS = [
  ["Decimal", "1 / zero", "division by zero"],
  ["Int", "1 % zero", "division by zero"],
  ["Decimal", "1h / (1h * zero)", "division by zero"],
  ["Int", "largest + 1", "Int overflow"],
  ["Int", "sum([largest, 1])", "Int overflow"],
  ["Int", "floor(largest * 1.5)", "Int overflow"],
  ["Decimal", "decimal(largest) * largest * largest", "Decimal overflow"],
  ["Duration", "1d * largest", "Duration overflow"],
  ["Instant", "now + 1d * (zero + 3_000_000)", "Instant overflow"],
  ["Date", "date(now, nonsense)", "not an IANA time zone"],
  ["Instant", 'instant(day, nonsense, "UTC")', "not a time of day"],
  ["Bool", 'matches("a", nonsense)', "not a valid pattern"],
  ["[Int]", "range(zero, 1_000_000_000)", "WAYBILL_LIMIT_EVALUATION_STEPS"],
  ["Int", "sum(range(zero, 99_999), a => sum(range(a, 99_999)))", "WAYBILL_LIMIT_EVALUATION_STEPS"],
];

describe("expressions", () => {
  for (const [topic, cases] of Object.entries(VALUES)) {
    describe(topic, () => {
      for (const [type, expression, value] of cases) {
        it(expression.slice(0, 100), () => expect(evaluate(type, expression)).to.deep.equal(value));
      }
    });
  }

  describe("that have no value", () => {
    for (const [type, expression, reason] of FAULTS) {
      it(expression, () =>
        expect(() => evaluate(type, expression)).to.throw(EvaluationError, reason),
      );
    }

    const forty = (name, start) => `${`${name}(`.repeat(40)}${start}${")".repeat(40)}`;
    for (const [type, body, start] of [
      ["Text", '"${x}${x}"', "nonsense"],
      ["[Int]", "x + x", "[zero]"],
      ["Tree", "{ kids: [x, x] }", "{ kids: [], size: zero }"],
    ]) {
      it(`a ${type} that doubles again and again`, () => {
        const prelude = `type Tree { kids: [Tree]  size: Int = 0 } function twice(x: ${type}) -> ${type} = ${body}`;
        expect(() => evaluate(type, forty("twice", start), prelude)).to.throw(
          EvaluationError,
          "WAYBILL_LIMIT_EVALUATION",
        );
      });
    }

    it("calls that double again and again", () => {
      const functions = Array.from({ length: 40 }, (_, level) => {
        const below = level === 0 ? "x" : `f${level - 1}(x)`;
        return `function f${level}(x: Int) -> Int = ${below} - ${below}`;
      });
      expect(() => evaluate("Int", "f39(zero)", functions.join("\n"))).to.throw(
        EvaluationError,
        "EVALUATION_STEPS",
      );
    });

    it("a value that is not of the type that was checked", () => {
      const linked = linkSource("function next(x: Int) -> Int = x + 1");
      const { body } = linked.get("function", "next");
      expect(() => linked.evaluate(body, pureScope(NOW))).to.throw(
        EvaluationError,
        "expected an Int, found null",
      );
    });
  });

  it("works through lists as long as an `each` may be", () => {
    const prelude = `
      function lots() -> [Box] = map(range(1, 100_000), n => { no: code("c\${n}"), weight: n / 4 })
      function summary(list: [Box]) -> [Decimal] =
        [count(distinct(list)), count(list, b => b in list), sum(list, b => b.weight * 1.08)]`;
    expect(evaluate("[Decimal]", "summary(lots())", prelude)).to.deep.equal([
      "100000",
      "100000",
      "1350013500",
    ]);
  });
});

describe("a Code that is looked for among texts", () => {
  it("does not convert the whole list again for each one", () => {
    const prelude = `
      function found(texts: [Text]) -> Int = count(map(texts, t => code(t)), c => c in texts)`;
    const expression = 'found(map(range(1, 20_000), n => "bk ${n}"))';
    expect(evaluate("Int", expression, prelude)).to.equal(20_000);
  });
});

describe("`ensure` rules", () => {
  const linked = () =>
    linkSource(`
      type Load { kg: Int  pieces: Int = 1  ensure kg / pieces <= 100 else "\${kg} kg is too heavy" }
      type Truck { loads: [Load?]  due: Instant?  ensure due == null or due > now else "it is overdue" }`);
  const truck = { kind: "record", name: "Truck" };

  it("run at any depth, and name the place", () => {
    expect(() => linked().decode(truck, { loads: [{ kg: 1 }, null, { kg: 101 }] }, NOW))
      .to.throw(Refusal, "loads[2]: 101 kg is too heavy")
      .with.deep.property("path", ["loads", 2]);
  });

  it("see the time that they are given", () => {
    const value = { loads: [], due: "2030-01-01T00:00:01Z" };
    expect(linked().decode(truck, value, NOW)).to.deep.equal(value);
    expect(() => linked().validate(truck, value, NOW + 1000)).to.throw(Refusal, "it is overdue");
  });

  it("refuse a value for which they cannot be evaluated", () => {
    expect(() => linked().decode(truck, { loads: [{ kg: 1, pieces: 0 }] }, NOW)).to.throw(
      Refusal,
      "division by zero",
    );
  });
});
