import { hash } from "node:crypto";
import { BEYOND_ASCII } from "../../values/text.js";
import { allOf, anyOf, type Bind } from "../reads/select.js";
import { holds, type Viewer } from "../reads/viewer.js";

/*
 * `case_words` has a row for each case, made here and not by PostgreSQL's parser. Its `words` are a
 * tsvector of terms, and its `by_facts` say which facts one must read to know each word.
 */

/** Words are told apart by this many characters. */
export const WORD_CHARACTERS = 40;
/** A tsvector holds less than a megabyte. A term has its mark, its space and an entry beside its word. */
const TERMS_BYTES = 1_000_000;
const TERM_OVERHEAD_BYTES = 8;

const WORD = new RegExp(String.raw`([\p{L}\p{N}]{1,${WORD_CHARACTERS}})[\p{L}\p{N}]*`, "gu");
const ASCII_WORD = new RegExp(`([a-z0-9]{1,${WORD_CHARACTERS}})[a-z0-9]*`, "g");
const UNSEEN = /[\p{M}\p{Default_Ignorable_Code_Point}]/gu;
/** Letters that Unicode does not take apart into a plain letter and a mark. */
const PLAIN: Readonly<Record<string, string>> = {
  đ: "d",
  ð: "d",
  ħ: "h",
  ı: "i",
  ł: "l",
  ø: "o",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  þ: "th",
  ς: "σ",
};
const NOT_PLAIN = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

/** In lower case and without accents: `Đà Nẵng` gives `da` and `nang`. */
export function wordsOf(text: string): string[] {
  const found = BEYOND_ASCII.test(text)
    ? withoutAccents(text).matchAll(WORD)
    : text.toLowerCase().matchAll(ASCII_WORD);
  return Array.from(found, (match) => match[1]!);
}

/** Marks go first too, since a heap of them takes long to normalise. */
function withoutAccents(text: string): string {
  const bare = text
    .replace(/[\p{M}\uFF9E\uFF9F]/gu, "")
    .normalize("NFKD")
    .toLowerCase();
  return bare.replace(UNSEEN, "").replace(NOT_PLAIN, (letter) => PLAIN[letter]!);
}

/** Keeps the words of each tenant and type together in the index. Two may share one. */
export function markOf(tenant: string, type: string): string {
  return hash("sha256", `${tenant} ${type}`, "base64url").slice(0, 3);
}

/**
 * A term has a space before its word's last character. So the prefix `phat` finds only longer words,
 * and the word itself is asked for exactly, as `pha t`. The index can skip through the cases of an
 * exact term, while for a prefix it first gathers them all, which takes five times as long.
 */
function termOf(mark: string, word: string): string {
  const last = word.length - (word.codePointAt(word.length - 2)! > 0xffff ? 2 : 1);
  return `${mark}${word.slice(0, last)} ${word.slice(last)}`;
}

/** The words of some texts, and the facts that one must read to know them. */
export interface WordGroup {
  readonly facts: readonly string[];
  readonly words: readonly string[];
}

/** Both are lists with `|` between their items. Neither that nor `;` can be in a word or a name. */
export interface StoredWords {
  readonly terms: string;
  /** An item is the facts with commas between them, and then each word after a space. */
  readonly byFacts: string;
}

/** If there are too many, the words of the largest group are cut. */
export function storedWords(mark: string, groups: readonly WordGroup[]): StoredWords {
  const terms: string[] = [];
  const byFacts: string[] = [];
  let bytes = 0;
  for (const group of groups.toSorted((one, other) => one.words.length - other.words.length)) {
    const words = group.words.filter(
      (word) => (bytes += Buffer.byteLength(word) + TERM_OVERHEAD_BYTES) <= TERMS_BYTES,
    );
    for (const word of words) terms.push(termOf(mark, word));
    if (words.length > 0) byFacts.push(`${group.facts.join()} ${words.join(" ")}`);
  }
  return { terms: terms.join("|"), byFacts: byFacts.join("|") };
}

/** SQL for a tsvector, from that of `StoredWords.terms`. */
export function vectorOf(terms: string): string {
  return `array_to_tsvector(string_to_array(${terms}, '|'))`;
}

/** A case matches if, for one of these lists, it has a word that begins with each of its words. */
export type Search = readonly (readonly string[])[];

/** A `Code` is stored without spaces, so `CSQU 305438 3` is also tried as one word. */
export function searchFor(text: string): Search {
  const words = wordsOf(text);
  if (words.length === 0) return [];
  const joined = words.length > 1 && /\d/.test(text) ? [wordsOf(words.join(""))] : [];
  return [[...new Set(words)], ...joined];
}

export function queryOf(mark: string, search: Search, bind: Bind): string {
  const beginsWith = (word: string) => `('${termOf(mark, word)}' | '${mark}${word}':*)`;
  const query = search.map((words) => words.map(beginsWith).join(" & "));
  return `${bind(query.join(" | "))}::tsquery`;
}

/** The `words` of the case of the row `w` of `case_words`: its own, and those of each of its parts. */
const ALL_WORDS = `(
  select w.words, w.by_facts union all
  select words, by_facts from waybill.part_words
  where w.has_parts and tenant = w.tenant and case_id = w.case_id
  offset 0
) held`;

/** Of the row `w` of `case_words`, whichever facts have the words. */
export function hasWords(mark: string, search: Search, bind: Bind): string {
  if (search.length === 0) return "false";
  const has = (word: string) =>
    `exists (select from ${ALL_WORDS} where held.words @@ ${queryOf(mark, [[word]], bind)})`;
  return `case when w.has_parts then ${anyOf(search.map((words) => allOf(words.map(has))))}
    else w.words @@ ${queryOf(mark, search, bind)} end`;
}

/** Whether the case `c` has the words in facts that the viewer reads there. */
export function showsWords(viewer: Viewer, type: string, search: Search, bind: Bind): string {
  const mark = markOf(viewer.tenant, type);
  const isShown = () => {
    const reads = viewer.memberships
      .filter(({ caseType }) => caseType === type)
      .map((it) => `case when ${holds(it, bind)} then ${bind(it.reads)}::text[] end`);
    const shows = (word: string) => `exists (
      select from ${ALL_WORDS}, string_to_table(held.by_facts, '|') item
      where held.words @@ ${queryOf(mark, [[word]], bind)} and strpos(item, ${bind(` ${word}`)}) > 0
        and string_to_array(split_part(item, ' ', 1), ',') <@ (${["'{}'::text[]", ...reads].join(" || ")}))`;
    return anyOf(search.map((words) => allOf(words.map(shows))));
  };
  return `(
    select ${hasWords(mark, search, bind)} and ${viewer.readsAll ? "true" : isShown()}
    from waybill.case_words w where (w.tenant, w.type, w.case_id) = (c.tenant, c.type, c.id))`;
}
