import { expect } from "chai";
import { format } from "../../../src/authoring/format/format.js";

const formatted = (text) => format({ path: "a.way", text }).text;
const lines = (...texts) => `${texts.join("\n")}\n`;

describe("the formatter", () => {
  for (const [what, text, expected] of [
    ["leaves an empty file empty", " \n\n", ""],
    ["keeps a file of comments", "\n// a  \n\n\n// b", lines("// a", "", "// b")],
    ["drops a BOM and CRLF", "\uFEFFenum E{A\r\nB,}\r\n", lines("enum E { A, B }")],
    [
      "spaces expressions",
      "function f(a:[Int]?=null b:Int)->Int=- -a?.x[0]+(b*2)??g({k:[1,2,]},x=>not x)",
      lines(
        "function f(a: [Int]? = null, b: Int) -> Int = --a?.x[0] + (b * 2) ?? g({ k: [1, 2] }, x => not x)",
      ),
    ],
    [
      "breaks a table's long heading between its parts",
      'table Tariff key origin size range[validFrom..validTo] range[minTonnes..maxTonnes) sample "tariff.csv"{usd:Int}',
      lines(
        "table Tariff key origin, size range [validFrom..validTo] range [minTonnes..maxTonnes)",
        '  sample "tariff.csv" {',
        "  usd: Int",
        "}",
      ),
    ],
    [
      "breaks a long `ensure` before its field",
      `type T{ensure ${"a".repeat(80)}>0 for netWeightInKg else "no"}`,
      lines("type T {", `  ensure ${"a".repeat(80)} > 0`, '    for netWeightInKg else "no"', "}"),
    ],
    [
      "spaces a constant and a spread",
      "const A:[T]=[{... b c:1},{...d,}]",
      lines("const A: [T] = [{ ...b, c: 1 }, { ...d }]"),
    ],
    [
      "leaves text as it is written",
      'function f()->Text="""a  \r\n   ${ 1+1 } // b"""',
      lines("function f() -> Text =", '  """a  ', '   ${ 1+1 } // b"""'),
    ],
    [
      "gives each clause and statement a line, and sets long definitions apart",
      "enum E { A }\nrole R{reads a b,writes c}process P for C{begin on M{if a{complete}else if b{}else{fail 1}}}",
      lines(
        "enum E { A }",
        "",
        "role R {",
        "  reads a, b",
        "  writes c",
        "}",
        "",
        "process P for C {",
        "  begin on M {",
        "    if a {",
        "      complete",
        "    } else if b {} else {",
        "      fail 1",
        "    }",
        "  }",
        "}",
      ),
    ],
    [
      "keeps comments where they stand",
      "type T { // open\n\n/// doc\na: Int, // after\n\n\nb: // inside\nInt\n// last\n\n}",
      lines(
        "type T { // open",
        "  /// doc",
        "  a: Int // after",
        "",
        "  b: // inside",
        "    Int",
        "  // last",
        "}",
      ),
    ],
    [
      "aligns a table's columns by the width that they show",
      `decision D(a: Text, b: Int) -> Int first { when "上海港"|[1 .. 5) then 1 // wide
       when "${"Huế".normalize("NFD")}","x"|not 1 then 2 when "📦"|* then 3 otherwise 4 }`,
      lines(
        "decision D(a: Text, b: Int) -> Int first {",
        '  when "上海港"   | [1..5) then 1 // wide',
        `  when "${"Huế".normalize("NFD")}", "x" | not 1  then 2`,
        '  when "📦"       | *      then 3',
        "  otherwise 4",
        "}",
      ),
    ],
    [
      "breaks a long condition before its operators",
      `function f() -> Bool = ${"a".repeat(50)} and ${"b".repeat(50)} and c`,
      lines(
        "function f() -> Bool =",
        `  ${"a".repeat(50)}`,
        `    and ${"b".repeat(50)}`,
        "    and c",
      ),
    ],
  ]) {
    it(what, () => {
      expect(formatted(text)).to.equal(expected);
      expect(formatted(expected)).to.equal(expected);
    });
  }

  it("refuses a layout that would be read differently", () => {
    const text = "workflow W for C owner R { complete, compensate }";
    const { diagnostics } = format({ path: "a.way", text });
    expect(diagnostics.map(({ code }) => code)).to.deep.equal(["cannot-format"]);
  });
});
