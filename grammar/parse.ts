import type { IToken } from "chevrotain";
import { tokenMatcher } from "./chevrotain.js";
import { DEFINITION_WORDS } from "./words.js";
import { DefinitionRules } from "./rules/definition-rules.js";
import { type ParserInput, TooDeep } from "./rules/token-rules.js";
import { describeSyntaxError, type SyntaxProblem } from "./syntax-error.js";
import type { Declaration } from "./syntax/definition.js";
import type { Comment, Span } from "./syntax/span.js";
import { endOf, tokenize } from "./tokenize.js";
import { Identifier, TextOpen } from "./tokens.js";

export interface ParsedFile {
  /** Those without a syntax error, in written order. */
  readonly declarations: readonly Declaration[];
  readonly broken: readonly BrokenDefinition[];
  readonly comments: readonly Comment[];
  /** At most one for each definition. */
  readonly problems: readonly SyntaxProblem[];
}

/** What can be told of a definition with a syntax error, so that its uses are not errors too. */
export interface BrokenDefinition {
  /** Its first word, which may be misspelt. */
  readonly keyword: string;
  /** Its name, and for an enum its members. */
  readonly names: readonly string[];
  readonly span: Span;
}

/** After this many a file is unlikely to be a program, and each costs an exception. */
const MOST_PROBLEMS = 100;

let parser: DefinitionRules | undefined;

export function parse(path: string, text: string, maxDepth: number): ParsedFile {
  // Building the parser also numbers the token categories that `tokenize` relies on.
  parser ??= new DefinitionRules({ validate: false });
  const { tokens, comments, docs } = tokenize(path, text);
  const source = { path, docs, maxDepth };
  const whole = read(parser, source, tokens, "the end of the file");
  if (!whole.problem) {
    return { declarations: whole.declarations, broken: [], comments, problems: [] };
  }

  // Only now does layout matter: the file is cut where definitions seem to begin, and each piece is
  // read alone, so that a missing brace cannot swallow what follows.
  const declarations: Declaration[] = [];
  const broken: BrokenDefinition[] = [];
  const problems: SyntaxProblem[] = [];
  const pieces = cutAtDefinitions(tokens, text);
  for (const piece of pieces) {
    const follows = piece === pieces.at(-1) ? "the end of the file" : "the next definition";
    const result =
      problems.length < MOST_PROBLEMS ? read(parser, source, piece, follows) : undefined;
    for (const declaration of result?.declarations ?? []) declarations.push(declaration);
    if (result && !result.problem) continue;
    if (result?.problem) problems.push(result.problem);
    const end = result?.declarations.at(-1)?.span.end ?? 0;
    broken.push(
      describeBroken(
        path,
        piece.filter((token) => token.startOffset >= end),
      ),
    );
  }
  if (problems.length === 0) problems.push(whole.problem);
  return { declarations, broken, comments, problems };
}

/** Whether a text is right, could become right by going on, or has gone wrong already. */
export function judge(text: string, maxDepth: number): "whole" | "unfinished" | "wrong" {
  parser ??= new DefinitionRules({ validate: false });
  const { tokens, docs } = tokenize("", text);
  const { problem, ranOut } = read(parser, { path: "", docs, maxDepth }, tokens, "");
  if (!problem) return "whole";
  return ranOut ? "unfinished" : "wrong";
}

function read(rules: DefinitionRules, source: ParserInput, tokens: IToken[], follows: string) {
  const { path } = source;
  const declarations: Declaration[] = [];
  try {
    rules.read(source, [...tokens], declarations);
  } catch (error) {
    // The stack itself runs out only if the limit has been raised.
    if (!(error instanceof TooDeep || error instanceof RangeError)) throw error;
    const end = declarations.at(-1)?.span.end ?? 0;
    const token =
      error instanceof TooDeep ? error.token : tokens.find((next) => next.startOffset >= end);
    const depth = error instanceof TooDeep ? `${source.maxDepth} levels` : "the stack allows";
    const problem: SyntaxProblem = {
      code: "too-deep",
      message: `this is nested or chained deeper than ${depth}`,
      span: { path, start: token?.startOffset ?? end, end: token ? endOf(token) : end },
    };
    return { declarations, problem };
  }
  const [error] = rules.errors;
  if (!error) return { declarations };
  const found = tokens.indexOf(error.token);
  const problem = describeSyntaxError({
    path,
    expected: error.message,
    rule: rules.getGAstProductions()[error.context.ruleStack.at(-1) ?? ""],
    tokens,
    index: found < 0 ? tokens.length : found,
    follows,
  });
  return { declarations, problem, ranOut: found < 0 };
}

function cutAtDefinitions(tokens: readonly IToken[], text: string): IToken[][] {
  const pieces: IToken[][] = [];
  for (const [index, token] of tokens.entries()) {
    if (index === 0 || beginsDefinition(token, tokens[index + 1], tokens[index + 2], text)) {
      pieces.push([]);
    }
    pieces.at(-1)?.push(token);
  }
  return pieces;
}

const DEFINITIONS = new Set<string>(DEFINITION_WORDS);
const AFTER_NAME = new Set(["{", "(", "key", "range", "for"]);

function beginsDefinition(
  word: IToken,
  name: IToken | undefined,
  next: IToken | undefined,
  text: string,
): boolean {
  if (!tokenMatcher(word, Identifier) || !name) return false;
  if (word.image === "scenario") return tokenMatcher(name, TextOpen);
  if (!tokenMatcher(name, Identifier)) return false;
  const beginsLine = /[\r\n]/.test(text.charAt(word.startOffset - 1));
  // A value may be called `type` too, and be followed by `key (…)` or `if (…)`, but not by a name.
  const hasHeading = name.tokenType === Identifier && AFTER_NAME.has(next?.image ?? "");
  if (DEFINITIONS.has(word.image)) return beginsLine || hasHeading;
  // Its keyword may be misspelt.
  return word.tokenType === Identifier && beginsLine && hasHeading;
}

function describeBroken(path: string, tokens: readonly IToken[]): BrokenDefinition {
  const [first, ...rest] = tokens;
  const span = { path, start: first?.startOffset ?? 0, end: first ? endOf(tokens.at(-1)!) : 0 };
  const keyword = first?.image ?? "";
  const words = rest.filter((token) => tokenMatcher(token, Identifier));
  // If the first word is no keyword, there is no telling which of the others are being defined.
  const isKnown = DEFINITIONS.has(keyword) && keyword !== "enum";
  const names = (isKnown ? words.slice(0, 1) : words).map((token) => token.image.normalize());
  return { keyword, names, span };
}
