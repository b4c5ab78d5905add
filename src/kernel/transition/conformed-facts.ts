import type { LinkedProgram } from "../../rules/linked-program.js";
import { fieldsOf, isShaped, withoutNull } from "../../values/declarations.js";
import { isFields, isList, own, setField } from "../../values/fields.js";
import { applyEdits, listEdits, withValues } from "../../values/list-edits.js";
import { remember } from "../../values/per-type.js";
import type { Type } from "../../values/type.js";
import { isLarge } from "../../values/value-edits.js";
import type { Fields, Value } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseRow } from "../rows.js";
import { factsType } from "./definition-types.js";

/** A value as it is stored, and as a release reads it. */
interface Conformed {
  readonly stored: Value | undefined;
  readonly read: Value | undefined;
}

const byFacts = new WeakMap<Fields, Map<number, Fields>>();
/** By a case's key, which all its versions share, and by release: the last to have a large fact. */
const latest = new WeakMap<object, Map<number, Conformed>>();
/** What is stored of each record and list that has been read within a large fact. */
const originalsInLargeFacts = new WeakMap<object, Value>();

/** The facts as one release's case type has them. What is stored is never cut down to that. */
export function factsAs(release: LinkedRelease, row: CaseRow): Fields {
  if (row.ledger.release === release.number) return row.facts;
  const byRelease = remember(byFacts, row.facts, () => new Map<number, Fields>(), undefined);
  return remember(byRelease, release.number, () => conform(release, row), undefined);
}

function conform({ linked, number }: LinkedRelease, { type, key, facts }: CaseRow): Fields {
  const caseType = linked.find("case", type);
  if (!caseType) return facts;
  if (!Object.values(facts).some(isLarge)) {
    return linked.conform(factsType(caseType), facts) as Fields;
  }
  const byRelease = remember(latest, key, () => new Map<number, Conformed>(), undefined);
  const read = conformRecord(linked, factsType(caseType), facts, byRelease.get(number));
  byRelease.set(number, { stored: facts, read });
  return read;
}

/** Conforms only what is new since the `earlier` version. */
function conformChanges(
  linked: LinkedProgram,
  type: Type,
  value: Value,
  earlier: Conformed,
): Value {
  if (value === earlier.stored && earlier.read !== undefined) return earlier.read;
  const shape = withoutNull(type);
  let read: Value;
  if (isLarge(value) && isList(value) && shape.kind === "list") {
    const [stored, seen] = listsOf(earlier);
    const edits = withValues(listEdits(stored, value, Object.is), (item, replaced) =>
      conformChanges(linked, shape.item, item, { stored: stored[replaced], read: seen[replaced] }),
    );
    read = applyEdits(seen, edits);
  } else if (isLarge(value) && isFields(value) && isShaped(shape)) {
    read = conformRecord(linked, shape, value, earlier);
    for (const [name, field] of Object.entries(read)) {
      if (!isLarge(own(value, name))) pair(originalsInLargeFacts, field, own(value, name));
    }
  } else {
    read = linked.conform(type, value);
    pair(originalsInLargeFacts, read, value);
  }
  if (isComposite(read)) originalsInLargeFacts.set(read, value);
  return read;
}

function conformRecord(linked: LinkedProgram, type: Type, record: Fields, earlier?: Conformed) {
  const fields = isShaped(type) ? fieldsOf(type, linked.declarations) : [];
  const large = fields.filter(({ name }) => isLarge(own(record, name)));
  const others = { ...record, ...Object.fromEntries(large.map(({ name }) => [name, []])) };
  const read = linked.conform(type, others) as Record<string, Value>;
  for (const { name, type: declared } of large) {
    setField(read, name, conformChanges(linked, declared, record[name]!, fieldIn(earlier, name)));
  }
  return read;
}

/**
 * What to store where another release has written a fact. It reads a record without the fields that
 * later ones added. Where it writes such a record back as it read it, in a filtered list say, those
 * fields are put back.
 */
export function toStore(written: Value, before: Conformed): Value {
  if (isLarge(before.stored)) return restoreChanges(written, before);
  const originals = new WeakMap<object, Value>();
  pair(originals, before.read ?? null, before.stored);
  return restore(originals, written);
}

/** Goes through only what is new since the `earlier` version. */
function restoreChanges(value: Value, earlier: Conformed): Value {
  const isNew = isComposite(value) && !originalsInLargeFacts.has(value);
  if (!isNew || !isLarge(earlier.stored)) return restore(originalsInLargeFacts, value);
  if (isList(value)) {
    const [stored, read] = listsOf(earlier);
    const edits = withValues(listEdits(read, value, Object.is), (item, replaced) =>
      restoreChanges(item, { stored: stored[replaced], read: read[replaced] }),
    );
    return applyEdits(stored, edits);
  }
  return Object.fromEntries(
    Object.entries(value).map(([name, it]) => [name, restoreChanges(it, fieldIn(earlier, name))]),
  );
}

/** The items of a small list have no known originals, so they count as new. */
function listsOf({ stored, read = null }: Conformed) {
  const isKnown = isLarge(stored) && isList(stored) && isList(read);
  return isKnown ? ([stored, read] as const) : ([[], []] as const);
}

function fieldIn(record: Conformed | undefined, name: string): Conformed {
  const field = (value: Value = null) => (isFields(value) ? own(value, name) : undefined);
  return { stored: field(record?.stored), read: field(record?.read) };
}

function pair(originals: WeakMap<object, Value>, seen: Value, original: Value | undefined): void {
  if (!isComposite(seen) || !isComposite(original)) return;
  originals.set(seen, original);
  for (const [key, part] of Object.entries(seen)) pair(originals, part, original[key]);
}

function restore(originals: WeakMap<object, Value>, value: Value): Value {
  if (!isComposite(value)) return value;
  if (originals.has(value)) return originals.get(value)!;
  if (Array.isArray(value)) return value.map((item) => restore(originals, item));
  return Object.fromEntries(
    Object.entries(value).map(([key, part]) => [key, restore(originals, part)]),
  );
}

function isComposite(value: Value | undefined): value is Fields {
  return typeof value === "object" && value !== null;
}
