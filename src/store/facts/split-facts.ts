import type { CaseRow } from "../../kernel/rows.js";
import { own } from "../../values/fields.js";
import { sizeOf } from "../../values/size-of.js";
import { LARGE_BYTES } from "../../values/value-edits.js";
import type { Value } from "../../values/value.js";
import { cutFact, type StoredValue } from "./cut-fact.js";
import { type FactPart, type FactParts, IN_PARTS, wrapPart } from "./fact-part.js";
import { placePieces } from "./place-pieces.js";

/** What a row of `fact_parts` has of its part. */
interface WrittenPart extends Omit<FactPart, "route" | "held"> {
  readonly fact: string;
  readonly depth: number;
  readonly facts: string;
}

export interface FactsWrite {
  /** The JSON of `cases.facts`. */
  readonly text: string;
  readonly parts: FactParts;
  readonly written: readonly WrittenPart[];
  readonly dropped: readonly { fact: string; position: number }[];
}

/** `before` is the case as it is stored, in `parts`. SQL reads the facts of built-in cases directly. */
export function splitFacts(after: CaseRow, before: CaseRow, parts: FactParts): FactsWrite {
  const { type, facts } = after;
  if (parts.size === 0 && (sizeOf(facts) < LARGE_BYTES || type.startsWith("$"))) {
    return { text: JSON.stringify(facts), parts, written: [], dropped: [] };
  }
  const small: [string, Value][] = [];
  const split = new Map<string, readonly FactPart[]>();
  const written: WrittenPart[] = [];
  for (const [fact, value] of Object.entries(facts)) {
    if (sizeOf(value) < LARGE_BYTES) {
      small.push([fact, value]);
      continue;
    }
    const earlier = { value: own(before.facts, fact), parts: parts.get(fact) ?? [] };
    const isSame = value === earlier.value && earlier.parts.length > 0;
    split.set(fact, isSame ? earlier.parts : splitFact(fact, value, earlier, written));
  }
  if (split.size > 0) small.push([IN_PARTS, [...split.keys()].sort()]);
  const dropped = [...parts].flatMap(([fact, old]) =>
    positionsLeft(old, split.get(fact) ?? []).map((position) => ({ fact, position })),
  );
  return { text: JSON.stringify(Object.fromEntries(small)), parts: split, written, dropped };
}

/** Adds to `written` the parts that are not stored yet. */
function splitFact(fact: string, value: Value, earlier: StoredValue, written: WrittenPart[]) {
  const pieces = cutFact(value, earlier);
  const bounds = placePieces(pieces);
  return pieces.map(({ route, held, shared, stored }, index): FactPart => {
    const [position, until] = [bounds[index]!, bounds[index + 1]!];
    if (stored?.position === position && stored.until === until) {
      return { route, held, position, until, shared, bytes: stored.bytes };
    }
    const facts = JSON.stringify(wrapPart(fact, { route, held }));
    const bytes = facts.length;
    written.push({ fact, position, until, depth: route.length, shared, bytes, facts });
    return { route, held, position, until, shared, bytes };
  });
}

/** Those of the old parts at which no new part begins. */
function positionsLeft(old: readonly FactPart[], parts: readonly FactPart[]): number[] {
  const left: number[] = [];
  let index = 0;
  for (const { position } of old) {
    while (index < parts.length && parts[index]!.position < position) index++;
    if (parts[index]?.position !== position) left.push(position);
  }
  return left;
}
