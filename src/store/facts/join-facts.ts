import { fieldOf, isFields, isList, own, setField } from "../../values/fields.js";
import { applyEdits, listEdits } from "../../values/list-edits.js";
import type { Fields, Value } from "../../values/value.js";
import {
  type FactPart,
  type FactParts,
  groupByMember,
  IN_PARTS,
  NO_PARTS,
  unwrapPart,
} from "./fact-part.js";
import { hasParts, partsSince } from "./fact-sql.js";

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

interface LoadedPart extends Omit<FactPart, "route" | "held"> {
  readonly fact: string;
  readonly depth: number;
  readonly facts: Fields;
}

/** SQL: columns of the case `c`, with its parts that are newer than the version `since`, if any. */
export function loadedFacts(since: string, isWanted = "true"): string {
  return `case when ${isWanted} then c.facts::text end as facts,
    case when ${isWanted} and ${hasParts("c")} then (
      select json_agg(p) from (${partsSince("fact, position, until, depth, shared, bytes, facts", "c", since)}) p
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
    const older = known?.parts.get(name) ?? [];
    const before = own(known?.facts, name) ?? null;
    const all = newer.length === 0 ? older : mergeParts(older, newer);
    setField(facts, name, all === older ? before : joinValue(all, 0, before));
    parts.set(name, all);
  }
  return { facts, parts };
}

function mergeParts(older: readonly FactPart[], newer: readonly LoadedPart[]): FactPart[] {
  const parts: FactPart[] = [];
  let index = 0;
  for (const row of newer) {
    const { position, until, shared, bytes } = row;
    while (index < older.length && older[index]!.until <= position) parts.push(older[index++]!);
    while (index < older.length && older[index]!.position < until) index++;
    parts.push({ ...unwrapPart(row), position, until, shared, bytes });
  }
  return parts.concat(older.slice(index));
}

/** A list is made by editing the one in `before`, so that its size need not be measured again. */
function joinValue(parts: readonly FactPart[], depth: number, before: Value): Value {
  const first = parts[0]!;
  if (parts.length === 1 && first.route.length === depth) return first.held;
  const groups = groupByMember(parts, depth);
  if (first.route.length === depth && isFields(first.held)) {
    const record = { ...first.held };
    for (const group of groups.slice(1)) {
      const name = group[0]!.route[depth] as string;
      const earlier = isFields(before) ? fieldOf(before, name) : null;
      setField(record, name, joinValue(group, depth + 1, earlier));
    }
    return record;
  }
  const earlier = isList(before) ? before : [];
  const items: Value[] = [];
  for (const group of groups) {
    const { route, held } = group[0]!;
    if (route.length > depth)
      items.push(joinValue(group, depth + 1, earlier[items.length] ?? null));
    else for (const item of held as readonly Value[]) items.push(item);
  }
  return applyEdits(earlier, listEdits(earlier, items, Object.is));
}
