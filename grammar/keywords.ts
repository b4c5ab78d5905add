import type { TokenType } from "chevrotain";
import { createToken, Lexer } from "./chevrotain.js";
import { Identifier, Operator } from "./tokens.js";
import { OPERATOR_WORDS, WORD_GROUPS, WORDS, type Word, type WordGroup } from "./words.js";

const groups = Object.entries<readonly string[]>(WORD_GROUPS).map(([name, words]) => {
  const quoted = words.map((word) => `\`${word}\``);
  const label = `${quoted.slice(0, -1).join(", ")} or ${quoted.at(-1)}`;
  return { name, words, token: createToken({ name: `Any_${name}`, pattern: Lexer.NA, label }) };
});

/** A token that stands for any word of its group. */
export const anyOf = Object.fromEntries(groups.map(({ name, token }) => [name, token])) as Record<
  WordGroup,
  TokenType
>;

function createKeyword(word: string): TokenType {
  const categories = groups.filter(({ words }) => words.includes(word)).map(({ token }) => token);
  if (OPERATOR_WORDS.some((operator) => operator === word)) categories.push(Operator);
  return createToken({
    name: `Word_${word}`,
    pattern: Lexer.NA,
    label: `\`${word}\``,
    categories: [Identifier, ...categories],
  });
}

/** Every keyword is also an `Identifier`, which is what makes it contextual. */
export const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(
  [...WORDS].map((word) => [word, createKeyword(word)]),
);

export const keyword = Object.fromEntries(KEYWORDS) as Record<Word, TokenType>;
