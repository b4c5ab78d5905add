import { fieldOf, own, setField } from "../../values/fields.js";
import { withoutNull } from "../../values/declarations.js";
import {
  applyEdits,
  isLongList,
  type ListEdit,
  listEdits,
  withValues,
} from "../../values/list-edits.js";
import { remember } from "../../values/per-type.js";
import type { Field } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseRow } from "../rows.js";
import { factsType } from "./definition-types.js";

interface Conformed {
  readonly stored: Fields;
  readonly read: Fields;
}

const byFacts = new WeakMap<Fields, Map<number, Fields>>();
/** By a case's key, which all its versions share, and by release: the last to have a long list. */
const latest = new WeakMap<object, Map<number, Conformed>>();
/** What is stored of each record and list that has been read within a long list. */
const originalsInLongLists = new WeakMap<object, Value>();

/** The facts as one release's case type has them. What is stored is never cut down to that. */
export function factsAs(release: LinkedRelease, row: CaseRow): Fields {
  if (row.ledger.release === release.number) return row.facts;
  const byRelease = remember(byFacts, row.facts, () => new Map<number, Fields>(), undefined);
  return remember(byRelease, release.number, () => conform(release, row), undefined);
}

function conform({ linked, number }: LinkedRelease, { type, key, facts }: CaseRow): Fields {
  const caseType = linked.find("case", type);
  if (!caseType) return facts;
  const long = caseType.fields.filter(({ name }) => isLongList(own(facts, name)));
  if (long.length === 0) return linked.conform(factsType(caseType), facts) as Fields;

  const byRelease = remember(latest, key, () => new Map<number, Conformed>(), undefined);
  const earlier = byRelease.get(number);
  /** Only the items that are new since the case was last conformed. */
  const conformList = ({ name, type: declared }: Field): Value => {
    const [list, shape] = [facts[name] as readonly Value[], withoutNull(declared)];
    if (shape.kind !== "list") return list;
    const [stored, read] = [own(earlier?.stored, name), own(earlier?.read, name)];
    const isKnown = isLongList(stored) && isLongList(read);
    const edits = withValues(listEdits(isKnown ? stored : [], list, Object.is), (item) => {
      const seen = linked.conform(shape.item, item);
      pair(originalsInLongLists, seen, item);
      return seen;
    });
    return applyEdits(isKnown ? read : [], edits);
  };
  const others = { ...facts, ...Object.fromEntries(long.map(({ name }) => [name, []])) };
  const read = linked.conform(factsType(caseType), others) as Record<string, Value>;
  for (const field of long) setField(read, field.name, conformList(field));
  byRelease.set(number, { stored: facts, read });
  return read;
}

/**
 * What to store where another release has written a fact. It reads a record without the fields that
 * later ones added. Where it writes such a record back as it read it, in a filtered list say, those
 * fields are put back. `edits` are what it did to a long list.
 */
export function toStore(
  name: string,
  { stored, read }: Conformed,
  written: Value,
  edits: readonly ListEdit[] | undefined,
): Value {
  const before = own(stored, name);
  if (edits && isLongList(before)) {
    return applyEdits(
      before,
      withValues(edits, (item) => restore(originalsInLongLists, item)),
    );
  }
  const originals = new WeakMap<object, Value>();
  pair(originals, fieldOf(read, name), before);
  return restore(originals, written);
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
