import { expect } from "chai";
import fc from "fast-check";
import { Temporal } from "temporal-polyfill";
import { linkSource, NOW } from "./source.js";

const PRELUDE = `type Box { no: Code  seal: Text?  kg: Decimal = 1 }
  const BOXES: [Box] = [{ no: "b", kg: 10 }, { no: "a", kg: 9.5 }, { no: "c", kg: 10 }]`;

function evaluate(type, expression, limits = {}) {
  const linked = linkSource(`${PRELUDE} function f() -> ${type} = ${expression}`, limits);
  return linked.call("f", {}, NOW).result;
}

function callable(parameters, type, body) {
  const linked = linkSource(`function f(${parameters}) -> ${type} = ${body}`);
  return (input) => linked.call("f", input, NOW).result;
}

const AT = '"2030-10-27T01:05:09.040Z"';
const VALUES: [type: string, expression: string, value: unknown][] = [
  ["Date", 'addDays("2030-10-15", 30)', "2030-11-14"],
  [
    "[Date]",
    'map([1, -11, 25], n => addMonths("2030-01-31", n))',
    ["2030-02-28", "2029-02-28", "2032-02-29"],
  ],
  ["Int", 'daysBetween("2030-03-01", "2030-02-01")', -28],
  [
    "[Int]",
    '[weekday("2030-01-06"), year("0099-02-03"), month("0099-02-03"), day("0099-02-03")]',
    [7, 99, 2, 3],
  ],
  [
    "Text",
    `formatDate("2030-02-03", "EEE d MMM ''yy, EEEE MMMM dd/MM/yyyy 'o''k' QQQ 年")`,
    "Sun 3 Feb '30, Sunday February 03/02/2030 o'k Q1 年",
  ],
  ["Text", `formatDate("2029-12-31", "YYYY-'W'ww yyyy-DDD")`, "2030-W01 2029-365"],
  [
    "Text",
    `formatInstant(${AT}, "HH:mm:ss.SSS XXX VV", "Europe/Berlin")`,
    "02:05:09.040 +01:00 Europe/Berlin",
  ],
  [
    "Text",
    `formatInstant(${AT}, "dd/MM h:mm a X Z", "America/St_Johns")`,
    "26/10 10:35 PM -0230 -0230",
  ],
  ["Text", 'formatNumber(1234567, "vi-VN")', "1.234.567"],
  ["Text", 'formatNumber(-0.000000000000000000000000125, "de")', "-0,000000000000000000000000125"],
  [
    "Text",
    'formatMoney(12345678901234567890123.5, "USD", "en-US")',
    "$12,345,678,901,234,567,890,123.50",
  ],
  ["Text", 'formatMoney(-0.125, "usd", "en-US")', "-$0.125"],
  ["Text", 'formatMoney(4_500_000, "VND", "vi-VN")', "4.500.000\u00A0₫"],
  ["[Code]", "map(sort(BOXES, b => b.kg), b => b.no)", ["A", "B", "C"]],
  ["[Code]", "map(sort(BOXES, b => -b.kg), b => b.no)", ["B", "C", "A"]],
  ["[Duration]", "reverse(sort([90m, 1d, 2h]))", ["P1D", "PT2H", "PT1H30M"]],
  ["[Date]", 'sort(["2030-02-01", "2030-01-09"])', ["2030-01-09", "2030-02-01"]],
  ["[[Int]]", "flatten([[[1], []], [], [[2, 3]]])", [[1], [], [2, 3]]],
  ["[Int]", "sort(flatten([]))", []],
  ["Text", 'join(map(BOXES, b => b.no), ", ")', "B, A, C"],
  [
    "[[Text]]",
    '[split("a,,b", ","), split("", ","), split("ả😀", "")]',
    [["a", "", "b"], [""], ["ả", "😀"]],
  ],
  [
    "[Text]",
    '[replace("a.b.", ".", "$&"), replace("ab", "", "-"), replace("ax", "x", "\\u0309")]',
    ["a$&b$&", "ab", "ả"],
  ],
  [
    "[Text]",
    '[substring("😀ảbc", 1, 3), substring("abc", -1, 9), substring("abc", 2, 1), substring("abc", 5, 9)]',
    ["ảb", "abc", "", ""],
  ],
  ["Int", 'length("Tết 😀")', 5],
  [
    "[Box]",
    'map(filter(BOXES, b => b.kg < 10), b => { ...b, seal: "S2", no: "x 1" })',
    [{ no: "X1", seal: "S2", kg: "9.5" }],
  ],
  ["Decimal", "{ ...{ a: 1, b: 2 }, a: 0.5 }.a", "0.5"],
];

describe("functions on values", () => {
  for (const [type, expression, value] of VALUES) {
    it(`works out ${expression}`, () => expect(evaluate(type, expression)).to.eql(value));
  }

  it("moves dates as Temporal does, and refuses to leave the years 1 to 9999", () => {
    const move = callable("d: Date, n: Int", "[Date]", "[addDays(d, n), addMonths(d, n)]");
    fc.assert(
      fc.property(
        fc.integer({ min: 0, max: 3_600_000 }),
        fc.integer({ min: -99, max: 99 }),
        (days, n) => {
          const date = Temporal.PlainDate.from("0010-01-01").add({ days });
          expect(move({ d: date.toString(), n })).to.eql([
            date.add({ days: n }).toString(),
            date.add({ months: n }).toString(),
          ]);
        },
      ),
      { seed: 1 },
    );
    for (const call of [
      'addDays("9999-12-31", 1)',
      'addMonths("0001-01-31", -1)',
      'addMonths("2030-01-01", 9007199254740991)',
    ]) {
      expect(() => evaluate("Date", call)).to.throw("Date overflow");
    }
  });

  it("writes numbers as Intl does, where Intl is exact", () => {
    const write = callable(
      "x: Decimal, c: Text, l: Text",
      "[Text]",
      "[formatNumber(x, l), formatMoney(x, c, l)]",
    );
    for (const l of ["en-IN", "de-AT", "de-CH", "es", "fr", "ar-EG", "bn", "nl", "pt-CV"]) {
      for (const c of ["JPY", "EUR", "KWD"]) {
        for (const x of ["0", "-0.5", "1234", "-12345678.0625"]) {
          const by = (options) =>
            new Intl.NumberFormat(l, { ...options, maximumFractionDigits: 20 }).format(x);
          expect(write({ x, c, l })).to.eql([by({}), by({ style: "currency", currency: c })]);
        }
      }
    }
    for (const x of [`123${"0".repeat(990)}`, `-0.${"0".repeat(990)}123`]) {
      expect(write({ x, c: "USD", l: "en" })[0].replaceAll(",", "")).to.equal(x);
    }
  });

  it("refuses a huge result before it makes it", () => {
    const long = "text(range(1, 20_000))";
    for (const text of [`replace(${long}, ",", ${long})`, `join(split(${long}, ""), ${long})`]) {
      expect(() => evaluate("Text", text)).to.throw("WAYBILL_LIMIT_EVALUATION_BYTES");
    }
    const limits = { evaluationSteps: 20_000 };
    expect(evaluate("Int", "count(map(range(1, 1000), n => n * 7919 % 1000))", limits)).to.equal(
      1000,
    );
    expect(() => evaluate("[Int]", "sort(range(1, 1000), n => n * 7919 % 1000)", limits)).to.throw(
      "STEPS",
    );
  });
});
