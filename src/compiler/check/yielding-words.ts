import type { Name } from "../../../grammar/syntax/span.js";
import type { Clause } from "../../../grammar/syntax/statement.js";
import { YIELDING_WORDS } from "../../../grammar/words.js";

type NameList = Extract<Clause, { names: unknown }>;

/**
 * Commas are optional, so in `reads ends begins stops` the word `begins` may be a fact. The parser
 * cannot know, and takes it for a clause. It is a name after all if it and the word after it are
 * both of the kind that the list before it names.
 */
export function withYieldedNames(
  clauses: readonly Clause[],
  isListable: (list: NameList["kind"], name: string) => boolean,
): Clause[] {
  const read: Clause[] = [];
  for (const clause of clauses) {
    const list = read.at(-1);
    const words = wordsOf(clause);
    const continuesList =
      list !== undefined &&
      "names" in list &&
      list.names !== "*" &&
      words.length > 1 &&
      words.slice(0, 2).every(({ text }) => isListable(list.kind, text));
    if (continuesList) read[read.length - 1] = { ...list, names: [...list.names, ...words] };
    else read.push(clause);
  }
  return read;
}

/** None unless the clause begins with a yielding word, and has nothing but names after it. */
function wordsOf(clause: Clause): Name[] {
  const { kind, span } = clause;
  if (clause.kind === "alerts to") {
    return [...kind.split(" ").map((text) => ({ text, span })), ...clause.names];
  }
  if (!YIELDING_WORDS.has(kind)) return [];
  const first = { text: kind, span: { ...span, end: span.start + kind.length } };
  if ("names" in clause) return clause.names === "*" ? [] : [first, ...clause.names];
  const value = "value" in clause ? clause.value : "at" in clause && !clause.calendar && clause.at;
  return value && value.kind === "name" ? [first, value.name] : [];
}
