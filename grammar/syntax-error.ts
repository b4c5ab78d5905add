import type { IProduction, IToken, Rule, TokenType } from "chevrotain";
import { tokenMatcher } from "./chevrotain.js";
import { adviceAt, adviceOnSign } from "./habits.js";
import { KEYWORDS } from "./keywords.js";
import type { Span } from "./syntax/span.js";
import { endOf } from "./tokenize.js";
import { Identifier, LineEnd, Stray, TextOpen } from "./tokens.js";

export interface SyntaxProblem {
  readonly code:
    | "syntax"
    | "unexpected-character"
    | "invalid-number"
    | "unclosed-text"
    | "too-deep"
    | "reserved-name";
  readonly message: string;
  readonly hint?: string | undefined;
  /** The word that was found, and the keywords that could have been meant. */
  readonly misspelt?: { readonly word: string; readonly candidates: readonly string[] };
  readonly span: Span;
}

export interface TokenMismatch {
  readonly path: string;
  readonly expected: string;
  /** The rule that was being parsed. */
  readonly rule: Rule | undefined;
  readonly tokens: readonly IToken[];
  /** Of the token that did not fit. Past the last one if the tokens ran out. */
  readonly index: number;
  /** What comes after these tokens. */
  readonly follows: string;
}

const STRAIGHT_QUOTES = 'write text between straight double quotes: "like this"';

const CHARACTERS: readonly (readonly [pattern: RegExp, name: string, hint: string])[] = [
  [/[“”„‟‘’‚«»]/, "a curly quote", STRAIGHT_QUOTES],
  [/['`]/, "a single quote", STRAIGHT_QUOTES],
  [/[\u00A0\u202F\u2007]/, "a no-break space", "replace it with an ordinary space"],
  [/\s/, "an unusual space", "replace it with an ordinary space"],
  [/[\p{Cf}\p{Cc}]/u, "an invisible character", "delete it"],
  [/[‐‑‒–—−]/, "a dash", "write a minus sign as `-`"],
  [/\uFFFD/, "a character that could not be read", "save the file as UTF-8"],
];

export function describeSyntaxError(mismatch: TokenMismatch): SyntaxProblem {
  const { path, expected, tokens, index } = mismatch;
  const found = tokens[index];
  const spanOf = (first: IToken, end = endOf(first)) => ({ path, start: first.startOffset, end });

  if (found?.tokenType === Stray) return { ...describeStray(found.image), span: spanOf(found) };
  if (found?.tokenType === LineEnd) {
    const quote = tokens.findLast((token, at) => at < index && tokenMatcher(token, TextOpen));
    return {
      code: "unclosed-text",
      message: "this text has no closing quote",
      hint: 'text of several lines goes between `"""` and `"""`',
      span: spanOf(quote ?? found, found.startOffset),
    };
  }
  if (found === undefined) {
    const last = tokens.at(-1);
    const span = last ? spanOf(last) : { path, start: 0, end: 0 };
    const message = `expected ${expected} after this, found ${mismatch.follows}`;
    return { code: "syntax", message, span };
  }
  const seen = tokenMatcher(found, TextOpen) ? "text in quotes" : `\`${clip(found.image)}\``;
  const message = `expected ${expected}, found ${seen}`;
  const problem = { code: "syntax", message, span: spanOf(found) } as const;
  const hint = adviceAt(tokens, index, expected, mismatch.rule?.name) ?? adviceOnSign(found.image);
  // A word of the language is in the wrong place, rather than misspelt.
  if (hint ?? found.tokenType !== Identifier) return { ...problem, hint };
  return { ...problem, misspelt: { word: found.image, candidates: wordsOf(mismatch.rule) } };
}

function describeStray(text: string): Omit<SyntaxProblem, "span"> {
  if (text === '"""') return { code: "unclosed-text", message: 'this text has no closing `"""`' };
  if (text === "__proto__") {
    const hint = "JavaScript gives it a meaning of its own, in handlers and in clients";
    return { code: "reserved-name", message: "`__proto__` cannot be used as a name", hint };
  }
  if (/^\d/.test(text)) {
    return {
      code: "invalid-number",
      message: `\`${clip(text)}\` is neither a number nor a duration`,
      hint: "a duration is a whole number and a unit: `500ms`, `90s`, `15m`, `2h` or `7d`",
    };
  }
  const code = "unexpected-character";
  const known = CHARACTERS.find(([pattern]) => pattern.test(text));
  if (!known) return { code, message: `\`${text}\` has no meaning here`, hint: adviceOnSign(text) };
  const codePoint = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return { code, message: `${known[1]} (U+${codePoint}) cannot stand here`, hint: known[2] };
}

function clip(text: string): string {
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

type Production = IProduction & { definition?: Production[]; terminalType?: TokenType };

/** The keywords in a rule, and those that begin the rules that it uses. */
function wordsOf(rule: Rule | undefined): string[] {
  const types = rule ? terminalsOf(rule, false) : [];
  return [...KEYWORDS]
    .filter(([, word]) => types.some((type) => type === word || word.CATEGORIES?.includes(type)))
    .map(([text]) => text);
}

function terminalsOf(production: Production, leadingOnly: boolean): TokenType[] {
  const { terminalType, definition = [] } = production;
  if (terminalType) return terminalType === Identifier ? [] : [terminalType];
  const leading = leadingOnly || "referencedRule" in production;
  const isChoice = "hasPredicates" in production;
  const parts = leading && !isChoice ? definition.slice(0, 1) : definition;
  return parts.flatMap((part) => terminalsOf(part, leading));
}
