import { hash } from "node:crypto";
import { BEYOND_ASCII } from "../../values/text.js";
import { allOf, anyOf, type Bind } from "../reads/select.js";
import { holds, type Viewer } from "../reads/viewer.js";

/*
 * `case_words` has a tsvector for each case, made here and not by PostgreSQL's parser. A term is
 * the mark of its tenant and type, a word, a space, and the facts that one must read to know it.
 */

/** Words are told apart by this many characters. */
export const WORD_CHARACTERS = 40;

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

export function termOf(mark: string, word: string, facts: readonly string[]): string {
  return `${mark}${word} ${facts.join()}`;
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
  const query = search.map((words) => words.map((word) => `'${mark}${word}':*`).join(" & "));
  return `${bind(query.join(" | "))}::tsquery`;
}

/** The `words` of the case of the row `w` of `case_words`: its own, and those of each of its parts. */
const ALL_WORDS = `(
  select w.words union all
  select words from waybill.part_words where w.has_parts and tenant = w.tenant and case_id = w.case_id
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
      select from ${ALL_WORDS}, unnest(tsvector_to_array(held.words)) term
      where held.words @@ ${queryOf(mark, [[word]], bind)} and term ^@ ${bind(mark + word)}
        and string_to_array(split_part(term, ' ', 2), ',') <@ (${["'{}'::text[]", ...reads].join(" || ")}))`;
    return anyOf(search.map((words) => allOf(words.map(shows))));
  };
  return `(
    select ${hasWords(mark, search, bind)} and ${viewer.readsAll ? "true" : isShown()}
    from waybill.case_words w where (w.tenant, w.type, w.case_id) = (c.tenant, c.type, c.id))`;
}
