import type { IMultiModeLexerDefinition, ITokenConfig, TokenType } from "chevrotain";
import { createToken, Lexer } from "./chevrotain.js";

function category(name: string, label: string): TokenType {
  return createToken({ name, label, pattern: Lexer.NA });
}

function symbol(name: string, text: string, config?: Partial<ITokenConfig>): TokenType {
  return createToken({ name, pattern: text, label: `\`${text}\``, ...config });
}

export const Operator = category("Operator", "an operator");
export const Comparator = category("Comparator", "a comparison");
export const Accessor = category("Accessor", "`.`");
export const Assignment = category("Assignment", "`=` or `+=`");
export const RangeOpen = category("RangeOpen", "`[` or `(`");
export const RangeClose = category("RangeClose", "`]` or `)`");
export const TextOpen = category("TextOpen", "text in quotes");
export const TextClose = category("TextClose", "the closing quote");
export const TextPart = category("TextPart", "text");
export const Integer = category("Integer", "a whole number");
export const Decimal = category("Decimal", "a number");
export const Duration = category("Duration", "a duration");

// Chevrotain drops a pattern's `u` flag, so this takes everything beyond ASCII, and `tokenize`
// then sorts it into keywords, names and strays.
export const Identifier = createToken({
  name: "Identifier",
  label: "a name",
  pattern: /[A-Za-z_\u0080-\uFFFF][\w\u0080-\uFFFF]*/,
});
/** `tokenize` sorts these into integers, decimals, durations and strays. */
export const Numeral = createToken({ name: "Numeral", pattern: /\d\w*(?:\.\d\w*)?/ });
/** No rule takes it, so it is reported in its place like any other syntax error. */
// oxlint-disable-next-line no-control-regex
export const Stray = createToken({ name: "Stray", pattern: /"""|[\x00-\x7F]/ });

const operator = { categories: [Operator] };
const comparator = { categories: [Operator, Comparator] };

export const LeftBrace = symbol("LeftBrace", "{");
export const RightBrace = symbol("RightBrace", "}");
export const LeftParen = symbol("LeftParen", "(", { categories: [RangeOpen] });
export const RightParen = symbol("RightParen", ")", { categories: [RangeClose] });
export const LeftBracket = symbol("LeftBracket", "[", { categories: [RangeOpen] });
export const RightBracket = symbol("RightBracket", "]", { categories: [RangeClose] });
export const Comma = symbol("Comma", ",");
export const Colon = symbol("Colon", ":");
export const Bar = symbol("Bar", "|");
export const Arrow = symbol("Arrow", "->");
export const FatArrow = symbol("FatArrow", "=>");
export const Ellipsis = symbol("Ellipsis", "...");
export const DotDot = symbol("DotDot", "..");
export const Dot = symbol("Dot", ".", { categories: [Accessor] });
export const Question = symbol("Question", "?");
export const Equals = symbol("Equals", "=", { categories: [Assignment] });
export const Minus = symbol("Minus", "-", operator);
export const Star = symbol("Star", "*", operator);

export const Interpolation = symbol("Interpolation", "${", { push_mode: "interpolation" });
export const Escape = createToken({
  name: "Escape",
  pattern: /\\(?:u\{[\dA-Fa-f]{1,6}\}|u[\dA-Fa-f]{4}|\$\{|["\\nrt])/,
  categories: [TextPart],
});
/** Ends a text that has no closing quote, so that the next line is read as code. */
export const LineEnd = createToken({ name: "LineEnd", pattern: /[\r\n]/, pop_mode: true });

const closesText = { categories: [TextClose], pop_mode: true };

/** Longer symbols come before those that they begin with. */
const code = [
  createToken({ name: "Space", pattern: /[ \t\r\n]+/, group: Lexer.SKIPPED }),
  createToken({ name: "Comment", pattern: /\/\/[^\r\n]*/, group: "comments" }),
  Identifier,
  Numeral,
  createToken({
    name: "LongTextOpen",
    pattern: /"""(?=[\s\S]*?""")/,
    categories: [TextOpen],
    push_mode: "longText",
  }),
  createToken({ name: "Quote", pattern: /"(?!"")/, categories: [TextOpen], push_mode: "text" }),
  LeftParen,
  RightParen,
  LeftBracket,
  RightBracket,
  Comma,
  Colon,
  Bar,
  Arrow,
  FatArrow,
  Ellipsis,
  DotDot,
  symbol("QuestionDot", "?.", { categories: [Accessor] }),
  symbol("Coalesce", "??", operator),
  symbol("PlusEquals", "+=", { categories: [Assignment] }),
  symbol("Equal", "==", comparator),
  symbol("NotEqual", "!=", comparator),
  symbol("AtMost", "<=", comparator),
  symbol("AtLeast", ">=", comparator),
  symbol("Less", "<", comparator),
  symbol("Greater", ">", comparator),
  symbol("Plus", "+", operator),
  symbol("Slash", "/", operator),
  symbol("Percent", "%", operator),
  Dot,
  Question,
  Equals,
  Minus,
  Star,
  Stray,
];

export const LEXER_MODES: IMultiModeLexerDefinition = {
  defaultMode: "code",
  modes: {
    code: [LeftBrace, RightBrace, ...code],
    interpolation: [
      symbol("InnerLeftBrace", "{", { categories: [LeftBrace], push_mode: "interpolation" }),
      symbol("InnerRightBrace", "}", { categories: [RightBrace], pop_mode: true }),
      ...code,
    ],
    text: [
      symbol("ClosingQuote", '"', closesText),
      Interpolation,
      Escape,
      LineEnd,
      createToken({ name: "Letters", pattern: /[^"\\$\r\n]+|[\\$]/, categories: [TextPart] }),
    ],
    longText: [
      createToken({ name: "LongTextClose", pattern: /"""(?!")/, ...closesText }),
      Interpolation,
      Escape,
      createToken({ name: "Lines", pattern: /[^"\\$]+|["\\$]/, categories: [TextPart] }),
    ],
  },
};

export const CATEGORIES = [
  Operator,
  Comparator,
  Accessor,
  Assignment,
  RangeOpen,
  RangeClose,
  TextOpen,
  TextClose,
  TextPart,
  Integer,
  Decimal,
  Duration,
];
