import { expect } from "chai";
import fc from "fast-check";
import { compile } from "../../src/compiler/compile.js";
import { renderDiagnostic } from "../../src/compiler/render-diagnostic.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { readPack } from "./examples.js";
import { compileInline, inWorkflow } from "./inline.js";

const codesOf = (text: string) => [
  ...new Set(compileInline(text).diagnostics.map(({ code }) => code)),
];
const many = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join("\n");
const tableOver = (type: string) => `decision D(t: ${type}) -> Int unique { }`;
const returning = (body: string) => `function f(a: Int) -> Int = ${body}`;

describe("no text makes the compiler throw", () => {
  const nestings = {
    parentheses: (n) => returning(`${"(".repeat(n)}a${")".repeat(n)}`),
    calls: (n) => returning(`${"f2(".repeat(n)}a${")".repeat(n)} function f2(a: Int) -> Int = a`),
    operators: (n) => returning(`a${" + a".repeat(n)}`),
    signs: (n) => returning(`${"- ".repeat(n)}a`),
    conditionals: (n) => returning(`${"if true then a else ".repeat(n)}a`),
    interpolations: (n) => `function f() -> Text = ${'"${'.repeat(n)}1${'}"'.repeat(n)}`,
    fields: (n) => `type T { t: T? } function f(t: T) -> T? = t${"?.t".repeat(n)}`,
    types: (n) => `type T { a: ${"[".repeat(n)}Int${"]".repeat(n)} }`,
    "else ifs": (n) => inWorkflow(`${"if flag { } else ".repeat(n)}{ }`),
    timers: (n) =>
      inWorkflow(many(n, (i) => `task t${i} = Count() { remind 1h {`) + "}}".repeat(n)),
    eaches: (n) =>
      inWorkflow(many(n, (i) => `each e${i} = x in [1] join all {`) + "after 1h { } }".repeat(n)),
  };
  for (const [name, nest] of Object.entries(nestings)) {
    it(`takes ${name} up to the limit of depth, and names the limit beyond it`, () => {
      // A step, its clauses and their block are a level each.
      expect(codesOf(nest(DEFAULT_LIMITS.sourceDepth / 4))).to.deep.equal([]);
      for (const depth of [65, 98, 197])
        expect(["too-deep"]).to.include.members(codesOf(nest(depth)));
      const { diagnostics } = compileInline(nest(20_000));
      expect(diagnostics.map(({ code }) => code)).to.deep.equal(["too-deep"]);
      expect(diagnostics[0].hint).to.include("WAYBILL_LIMIT_SOURCE_DEPTH");
    });
  }

  it("reports what the stack cannot hold under a raised limit", () => {
    const files = [{ path: "a.way", text: nestings.parentheses(20_000) }];
    const { diagnostics } = compile(files, { ...DEFAULT_LIMITS, sourceDepth: 1_000_000 });
    expect(diagnostics.map(({ message }) => message)).to.deep.equal([
      "this is nested or chained deeper than the stack allows",
    ]);
    expect(codesOf(returning("(a)"))).to.deep.equal([]);
  });

  const floods: Record<string, [text: () => string, codes: string[]]> = {
    "a file over the limit": [() => " ".repeat(DEFAULT_LIMITS.sourceBytes + 1), ["file-too-large"]],
    "a huge number": [() => returning("9".repeat(500_000)), ["invalid-number"]],
    "a huge fraction": [() => returning(`floor(0.${"7".repeat(500_000)})`), ["invalid-number"]],
    "a huge text": [() => `function f() -> Text = "${"ab\\n$".repeat(50_000)}"`, []],
    "a huge constant": [
      () => "type T { a: [Int] = range(1, 1_000_000_000) }",
      ["invalid-constant"],
    ],
    "a long ring of functions": [
      () => many(10_000, (i) => `function f${i}() -> Int = f${(i + 1) % 10_000}()`),
      ["recursion"],
    ],
    "a type that doubles": [
      () => inWorkflow(`let a = 1 ${many(100, () => "let a = { l: a, r: a }")}`),
      ["type-too-large"],
    ],
    "a default that doubles": [
      () => `type T0 { } ${many(60, (i) => `type T${i + 1} { l: T${i}? = {}, r: T${i}? = {} }`)}`,
      ["invalid-constant"],
    ],
    "a wide record that is left empty many times": [
      () =>
        `type T { ${many(2000, (i) => `a${i}: Int?`)} } function f() -> [T] = [${"{},".repeat(50_000)}]`,
      ["program-too-large"],
    ],
    "thousands of broken definitions": [() => many(10_000, (i) => `type T${i} { a: }`), ["syntax"]],
    "thousands of unknown names": [
      () => many(5000, (i) => `function f${i}() -> Int = g${i}()`),
      ["unknown-name"],
    ],
    "thousands of timers around thousands of steps": [
      () =>
        inWorkflow(
          `parallel p join all { branch a { ${many(2000, (i) => `sleep s${i} = 1s`)} } ${"after 1h { let a = s0 }".repeat(5000)} }`,
        ),
      ["program-too-large"],
    ],
    "a table over a record that doubles": [
      () =>
        `type T0 { } ${many(60, (i) => `type T${i + 1} { l: T${i}, r: T${i} }`)} ${tableOver("T60")}`,
      ["type-too-large"],
    ],
    "a table over a very wide record": [
      () => `type T { ${many(10_000, (i) => `a${i}: Int`)} } ${tableOver("T")}`,
      ["decision-gap"],
    ],
    "a table over a record with a field of no known type": [
      () => `type T { self: [T], a: Nope } ${tableOver("T")}`,
      ["unknown-name"],
    ],
    "thousands of branches": [
      () =>
        inWorkflow(
          `parallel p join any { ${many(5000, (i) => `branch b${i} needs b${i + 1} { }`)} after 1h { } }`,
        ),
      ["too-many-branches"],
    ],
  };
  for (const [name, [text, codes]] of Object.entries(floods)) {
    it(`answers ${name}`, () => expect(codesOf(text())).to.deep.equal(codes));
  }

  it("answers mutated source with a program or with errors that lie within it", () => {
    const pack = [...readPack("shipment"), ...readPack("airfreight")];
    const { sources } = compile(pack);
    const words = sources
      .map(({ text }) => text)
      .join("\n")
      .match(/\w+|\s+|[^]/g);
    const solid = words.flatMap((word, index) => (word.trim() ? index : []));
    const names = solid.filter((index) => /^\w/.test(words[index]));
    const odd = [
      "",
      '"',
      "${",
      "}",
      "{",
      "(",
      "?",
      "null",
      "[]",
      "now",
      "\u00A0",
      "\\",
      "💥",
      "0",
      "{}",
    ];
    const edit = fc.oneof(
      fc.tuple(fc.constantFrom(...solid), fc.constantFrom(...odd)),
      // A word in place of a word mostly still parses, and so reaches the checks.
      fc.tuple(fc.constantFrom(...names), fc.constantFrom(...names.map((index) => words[index]))),
    );
    fc.assert(
      fc.property(fc.array(edit, { minLength: 1, maxLength: 12, size: "max" }), (edits) => {
        const mutated = [...words];
        for (const [index, word] of edits) mutated[index] = word;
        const text = mutated.join("");
        const { program, diagnostics } = compile([{ path: "a.way", text }]);
        expect(program === null).to.equal(diagnostics.some(({ severity }) => severity === "ERROR"));
        for (const diagnostic of diagnostics) {
          expect(diagnostic.endLine).to.be.within(diagnostic.line, text.split("\n").length);
          expect(renderDiagnostic(diagnostic, text, { colour: false })).to.include("^");
        }
      }),
      { seed: 1, numRuns: 100 * Number(process.env.WAYBILL_TEST_RUNS ?? 1) },
    );
  });
});
