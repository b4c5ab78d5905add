import { fieldOf, isList, own, setField } from "../../values/fields.js";
import { applyEdits, type ListEdit } from "../../values/list-edits.js";
import type { Fields, Value } from "../../values/value.js";
import { hasParts, partsSince } from "./fact-sql.js";
import { type FactPart, type FactParts, IN_PARTS, NO_PARTS } from "./split-facts.js";

/** The facts of a case, and the parts in which they are stored. */
export interface StoredFacts {
  readonly facts: Fields;
  readonly parts: FactParts;
}

/** What `loadedFacts` selects. */
export interface LoadedFacts {
  readonly facts: string;
  readonly parts: readonly LoadedPart[] | null;
}

interface LoadedPart extends Omit<FactPart, "count"> {
  readonly fact: string;
  readonly facts: Fields;
}

/** SQL: columns of the case `c`, with its parts that are newer than the version `since`, if any. */
export function loadedFacts(since: string, isWanted = "true"): string {
  return `case when ${isWanted} then c.facts::text end as facts,
    case when ${isWanted} and ${hasParts("c")} then (
      select json_agg(p) from (${partsSince("fact, position, until, bytes, facts", "c", since)}) p
    ) end as parts`;
}

/** If only the newer parts were loaded, `known` has the others. */
export function joinFacts(loaded: LoadedFacts, known?: StoredFacts): StoredFacts {
  const facts = JSON.parse(loaded.facts) as Record<string, Value>;
  const names = facts[IN_PARTS] as string[] | undefined;
  if (!names) return { facts, parts: NO_PARTS };
  delete facts[IN_PARTS];
  const parts = new Map<string, readonly FactPart[]>();
  for (const name of names) {
    const newer = (loaded.parts ?? []).filter(({ fact }) => fact === name);
    newer.sort((one, other) => one.position - other.position);
    const joined = joinFact(newer, known?.parts.get(name) ?? [], own(known?.facts, name) ?? null);
    setField(facts, name, joined.value);
    parts.set(name, joined.parts);
  }
  return { facts, parts };
}

function joinFact(newer: readonly LoadedPart[], older: readonly FactPart[], before: Value) {
  const parts: FactPart[] = [];
  const edits: ListEdit[] = [];
  let [index, at] = [0, 0];
  for (const { fact, facts, position, until, bytes } of newer) {
    const values = fieldOf(facts, fact);
    if (!isList(values)) return { value: values, parts: [{ position, until, bytes, count: 0 }] };
    for (; index < older.length && older[index]!.until <= position; index++) {
      parts.push(older[index]!);
      at += older[index]!.count;
    }
    let removed = 0;
    while (index < older.length && older[index]!.position < until) removed += older[index++]!.count;
    edits.push({ at, removed, values });
    parts.push({ position, until, bytes, count: values.length });
    at += removed;
  }
  if (edits.length === 0) return { value: before, parts: older };
  const list = older.length > 0 && isList(before) ? before : [];
  return { value: applyEdits(list, edits), parts: parts.concat(older.slice(index)) };
}
