import type { IToken } from "chevrotain";

/** What people write out of habit from other languages, where it stops the parser. */
const SIGNS = new Map([
  [";", "nothing is needed between statements"],
  ["&", "write `and`"],
  ["|", "write `or`"],
  ["!", "write `not`"],
  ["#", "a comment starts with `//`"],
  ["=", "to compare, write `==`"],
  ["?", "to choose between values, write `if condition then a else b`"],
  ["...", "it stands once, first in a record: `{ ...box, seal: s }`. To join lists, use `+`"],
]);

export function adviceOnSign(sign: string): string | undefined {
  return SIGNS.get(sign);
}

const ONE_EXPRESSION =
  "an expression has no `let`: give the value a name with a `const`, or with a function of its own";
const NO_BLOCK = "a function is one expression, as in `function twice(x: Int) -> Int = x * 2`";
const TYPED_CONST = "write `const NAME: Type = value`";

/** Advice for a syntax error at `tokens[index]`, if the words around it show what was meant. */
export function adviceAt(
  tokens: readonly IToken[],
  index: number,
  expected: string,
  rule: string | undefined,
): string | undefined {
  const [twoBack, before, found = ""] = [-2, -1, 0].map((offset) => tokens[index + offset]?.image);
  if (before === "begin" && expected === "`on`") {
    return (
      "a process begins on a message: `begin on Message`. " +
      "To begin at set times, publish that message from a `schedule`"
    );
  }
  if (rule === "constDefinition" && found === "=") return `a constant needs a type: ${TYPED_CONST}`;
  if (rule === "functionDefinition" && found === "{") return NO_BLOCK;
  if (rule === "file" && (found === "let" || found === "var")) return TYPED_CONST;
  if (rule === "file" && before === "return") return NO_BLOCK;
  if (found === "let" && expected === "an expression") return ONE_EXPRESSION;
  if (before === "let" && expected === "`:`") return ONE_EXPRESSION;
  if (["const", "var"].includes(found) && expected.includes("statement")) {
    return "in a block, name a value with `let`. A `const` stands outside any definition";
  }
  if (twoBack === "let" && found === ":") return "a `let` takes the type of its value";
  if (found === "{" && expected === "`then`") return "write `if condition then a else b`";
  if (found === "(" && before && (twoBack === "." || twoBack === "?.")) {
    return `a value has no methods: write \`${before}(value, …)\``;
  }
  return undefined;
}
