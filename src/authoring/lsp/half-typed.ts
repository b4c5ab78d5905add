import { KEYWORDS } from "../../../grammar/keywords.js";
import { judge } from "../../../grammar/parse.js";

/** In order of preference: what closes something comes before what opens more. */
// prettier-ignore
const FILLERS = [
  '"', ")", "]", "}", "{", ":", "=", "->", "..", "name", "then", "else", "for", "owner", "as",
  "key", "join", "all", "unique", "until", "up", "to", "on", "is", "with", "times", "messages",
  "in", ".",
];
const MOST_FILLERS = 60;

/** Ends a definition that stops short, by asking the parser which token may come next. */
export function finished(beginning: string, maxDepth: number): string | undefined {
  let text = beginning;
  for (let count = 0; count < MOST_FILLERS; count += 1) {
    const verdict = judge(text, maxDepth);
    if (verdict !== "unfinished") return verdict === "whole" ? text : undefined;
    const filler = FILLERS.find((one) => judge(`${text} ${one}`, maxDepth) !== "wrong");
    if (filler === undefined) return undefined;
    text += ` ${filler}`;
  }
  return undefined;
}

/** None where a name may come next, since every keyword is also a name. */
export function keywordsAfter(beginning: string, maxDepth: number): string[] {
  const accepts = (word: string) => judge(`${beginning} ${word}`, maxDepth) !== "wrong";
  return accepts("name") ? [] : [...KEYWORDS.keys()].filter(accepts);
}
