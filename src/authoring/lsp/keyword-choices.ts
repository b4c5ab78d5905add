import { KEYWORDS } from "../../../grammar/keywords.js";
import { tokenize } from "../../../grammar/tokenize.js";
import { plainChoices } from "../../compiler/check/choices.js";
import { ALLOWED } from "../../compiler/check/statements/block.js";
import type { Choice } from "../../compiler/probe.js";
import { keywordsAfter } from "./half-typed.js";

const STATEMENTS = new Set<string>(Object.values(ALLOWED).flatMap((kinds) => [...kinds]));
const STATEMENTS_IN = new Map<string | undefined, ReadonlySet<string>>([
  ["workflow", ALLOWED.workflow],
  ["flow", ALLOWED.flow],
  ["process", ALLOWED.rule],
  ["router", ALLOWED.router],
  ["schedule", ALLOWED.schedule],
]);

/** The keywords that may follow the beginning of a definition. */
export function keywordChoices(beginning: string, maxDepth: number): Choice[] {
  const { tokens } = tokenize("", beginning);
  let words = keywordsAfter(beginning, maxDepth);
  const last = tokens.at(-1)?.image ?? "";
  if (words.length === 0 && /^[\p{L}_]/u.test(last) && /[\r\n][ \t]*$/.test(beginning)) {
    // A list of names could go on here, but on a new line the next clause is as likely.
    const isOpenEnded = !KEYWORDS.has(last) || last === "complete";
    if (isOpenEnded) words = keywordsAfter(beginning.slice(0, bodyStart(tokens)), maxDepth);
  }
  // The grammar has one set of statements, of which each kind of definition takes some.
  const allowed = words.includes("let") ? STATEMENTS_IN.get(tokens[0]?.image) : undefined;
  const fitting = words.filter((word) => !allowed || allowed.has(word) || !STATEMENTS.has(word));
  return plainChoices(fitting, "keyword");
}

/** Just inside the innermost brace that is still open. */
function bodyStart(tokens: readonly { image: string; startOffset: number }[]): number {
  const open: number[] = [];
  for (const { image, startOffset } of tokens) {
    if (image === "{" || image === "${") open.push(startOffset + 1);
    else if (image === "}") open.pop();
  }
  return open.at(-1) ?? 0;
}
