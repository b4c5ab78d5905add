import type { IToken, TokenType } from "chevrotain";
import { Lexer } from "./chevrotain.js";
import { KEYWORDS } from "./keywords.js";
import { durationMilliseconds } from "./literals.js";
import type { Comment } from "./syntax/span.js";
import { Decimal, Duration, Identifier, Integer, LEXER_MODES, Numeral, Stray } from "./tokens.js";

export interface Tokens {
  readonly tokens: IToken[];
  readonly comments: readonly Comment[];
  /** By the offset of the token that the `///` lines come before. */
  readonly docs: ReadonlyMap<number, string>;
}

const lexer = new Lexer(LEXER_MODES, { positionTracking: "onlyOffset", skipValidations: true });

/** Never fails: what is not part of the language becomes a `Stray` token. */
export function tokenize(path: string, text: string): Tokens {
  // A space in place of the byte order mark keeps every offset.
  const { tokens, groups } = lexer.tokenize(text.replace(/^\uFEFF/, " "));
  for (const token of tokens) {
    if (token.tokenType === Identifier) classifyWord(token);
    else if (token.tokenType === Numeral) retype(token, numeralType(token.image));
  }
  const comments = (groups["comments"] ?? []).map((token) => ({
    text: token.image,
    span: { path, start: token.startOffset, end: endOf(token) },
  }));
  return { tokens, comments, docs: docsOf(comments, tokens) };
}

export function endOf(token: IToken): number {
  return token.startOffset + token.image.length;
}

function classifyWord(token: IToken): void {
  const keyword = KEYWORDS.get(token.image);
  if (keyword) return retype(token, keyword);
  const stray = /^__proto__$|^[\p{M}\p{N}]|[^\p{L}\p{M}\p{Nd}_]/u.exec(token.image);
  if (!stray) return;
  token.startOffset += stray.index;
  token.image = stray[0];
  retype(token, Stray);
}

function numeralType(text: string): TokenType {
  if (/^[\d_]+$/.test(text)) return Integer;
  if (/^[\d_]+\.[\d_]+$/.test(text)) return Decimal;
  return durationMilliseconds(text) === undefined ? Stray : Duration;
}

function retype(token: IToken, type: TokenType): void {
  token.tokenType = type;
  token.tokenTypeIdx = type.tokenTypeIdx ?? 0;
}

function docsOf(comments: readonly Comment[], tokens: readonly IToken[]): Map<number, string> {
  const docs = new Map<number, string>();
  let next = 0;
  for (const { text, span } of comments) {
    if (!/^\/\/\/(?!\/)/.test(text)) continue;
    while ((tokens[next]?.startOffset ?? Infinity) < span.start) next += 1;
    const offset = tokens[next]?.startOffset;
    if (offset === undefined) break;
    const line = text.slice(3).replace(/^ /, "").trimEnd().normalize();
    docs.set(offset, docs.has(offset) ? `${docs.get(offset)}\n${line}` : line);
  }
  return docs;
}
