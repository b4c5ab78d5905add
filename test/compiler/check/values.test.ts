import { expect } from "chai";
import { diffPrograms } from "../../../src/ir/diff.js";
import { asIs, hints, inWorkflow, linked, problems, reports } from "../inline.js";

describe("a `const`", () => {
  const result = (text, input = {}) => linked(text).call("f", input, 0).result;

  it("may use functions and other constants, in any order, and is converted where it is used", () => {
    const text = `function f(x: Decimal = B) -> [Decimal] = [x, B, -B, A]
      const B: Int = twice(A)  const A: Int = 2  function twice(n: Int) -> Int = n * A`;
    expect(result(text)).to.eql(["4", "4", "-4", "2"]);
  });

  it("stands in cells, where the proofs see its value", () => {
    const decision = (rows) => `const LOW: Int = 10  const HIGH: Decimal = LOW * 2.5
      decision f(x: Decimal) -> Int unique { when < LOW then 0  when [LOW..HIGH) then 1  ${rows} }`;
    expect([9, 10, 25].map((x) => result(decision("when >= HIGH then LOW"), { x }))).to.eql([
      0, 1, 10,
    ]);
    expect(problems(decision("when > HIGH then 2")).join()).to.include("25");
  });

  it("changes the definitions that use it, when it changes", () => {
    const program = (n) =>
      linked(`const N: Int = ${n}  function f() -> Int = N  function g() -> Int = 1`).program;
    expect(diffPrograms(program(1), program(2)).map(({ name }) => name)).to.eql(["f"]);
  });

  it("leaves its word, and the names of built-in functions, to a pack", () => {
    const text = `type const { const: Int, day: Int }  const length: Int = 3  const N: Int = 100
      function sort(list: Int) -> Int = list + 1
      function day(const: const) -> Int = const.const + const.day
      function f(N: Int = 1, let: Int = 0) -> Int = sort(day({ const: length, day: length("ab") })) + N + let`;
    expect(result(text)).to.equal(7);
  });

  it("stands for a literal in a clause, unless it is hidden or worked out", () => {
    const constants = `const N: Int = 5  const T: Duration = 9s  const O: Text = "boss"  const M: Int = N + 1\n`;
    const pack = (n, t, o) =>
      linked(`${constants} role B { owner ${o} }  message K for C keep ${t} { no: Code }
        skill S() { executor code  attempts ${n}  timeout ${t} }`).program;
    expect(pack("N", "T", "O")).to.eql(pack("5", "9s", '"boss"'));
    for (const body of [
      "let N = 1  task t = Count() { attempts N }",
      "task t = Count() { attempts M }",
    ]) {
      expect(problems(constants + inWorkflow(body)).join()).to.match(/^invalid-clause «[NM]»/);
    }
  });

  it("is not copied without limit", () => {
    const uses = Array.from({ length: 200 }, (_, n) => `function f${n}() -> Int = count(L)`);
    expect(problems(`const L: [Int] = range(1, 20_000) ${uses.join(" ")}`).join()).to.include(
      "program-too-large",
    );
  });

  reports(asIs, {
    "const A: Instant = now": "not-constant «now» a constant may not depend on `now`",
    "const A: Int = B  const B: Int = A": "recursion «A» `A` depends on itself: A → B → A",
    'const A: Int = "x"  const B: Int = A + 1': 'type-mismatch «"x"» expected Int, found Text',
    "const now: Int = 1": "reserved-name «now» `now` has a meaning of its own",
    "function f(b: Box) -> Box = { ...b, sael: null }":
      "unknown-field «sael» Box has no field `sael`",
    "function f(b: Box?) -> Box = { ...b }": "may-be-null «b» `b` may be null here",
    "function f(b: Int) -> Box = { ...b }":
      "type-mismatch «b» expected a record after `...`, found Int",
  });
});

describe("advice on a mistake", () => {
  const inFunction = (body) => `function f(d: Date, t: Text, l: [Box], b: Box) -> Text = ${body}`;
  const ADVICE = [
    [inFunction("text(d + 30d)"), "addDays(date, 30)"],
    [inFunction("text(d - 1)"), "addDays(date, -30)"],
    [inFunction("text(d - d)"), "daysBetween"],
    [inFunction("text(d.year)"), "`year(…)`"],
    [inFunction("text(length(l))"), "count(list)"],
    [inFunction("text(len(t))"), "length(text)"],
    [inFunction("text(today)"), "date(now, zone)"],
    [inFunction('join([1], "")'), "text(item)"],
    [inFunction("text(sort(l))"), "what to sort by"],
    [inFunction("text([...l, b])"), "use `+`"],
    [inFunction("text({ no: t, ...b })"), "first in a record"],
    [inFunction("text(t.trim())"), "trim(value"],
    [inFunction('text(true ? "a" : "b")'), "if condition then"],
    [inFunction("if true { t } else { t }"), "if condition then"],
    [inFunction("let x = t  x"), "has no `let`"],
    [inFunction("{ let x = t  x }"), "has no `let`"],
    ["function f() -> Int { return 1 }", "one expression"],
    ["const A = 1", "needs a type"],
    ["let A = 1", "const NAME: Type"],
    [inWorkflow("  const a = 1"), "with `let`"],
    [inWorkflow("wait x = case.n > 0 { after 1d { } }"), "wait x until"],
    ['process P for C { begin at "02:00" { } }', "`schedule`"],
    [
      `calendar K "UTC" { open mon "08:00".."09:00" }  const S: Duration = 2d ${inWorkflow("sleep z = S of K")}`,
      "addWorkingDays",
    ],
  ];
  for (const [text, advice] of ADVICE) {
    it(`is the only one, and says ${advice}`, () => {
      expect(hints(text), problems(text).join("\n")).to.have.length(1);
      expect(hints(text)[0]).to.include(advice);
    });
  }

  const LITERALS = {
    'formatDate(d, "dd/mm/yyyy")': "The month is `MM`",
    'formatDate(d, "dd/MM/YYYY")': "The year is `yyyy`",
    'formatDate(d, "DD/MM/yyyy")': "is `dd`",
    'formatDate(d, "d \'of")': "not closed",
    'formatInstant(now, "yyyy-MM-ddTHH", "UTC")': "single quotes",
    'formatInstant(now, "HH", ZONE)': "not an IANA time zone",
    'formatNumber(1, "vi_VN")': "not a known locale",
    'formatNumber(1, "xx")': "not a known locale",
    'formatMoney(1, "$", "en")': "ISO 4217",
  };
  for (const [call, reason] of Object.entries(LITERALS)) {
    it(`finds the fault in ${call} before it runs`, () => {
      const found = problems(`const ZONE: Text = "Asia/Hanoi" ${inFunction(call)}`).join();
      expect(found)
        .to.match(/^invalid-literal/)
        .and.include(reason);
    });
  }
});
