import type { Index } from "../../ir/definition.js";
import { type FactField, listReadItemwise } from "../../ir/itemwise.js";
import { factsIn } from "../../ir/references.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { pureScope } from "../../rules/scope.js";
import { fieldOf, isFields, isList } from "../../values/fields.js";
import { limitName } from "../../values/limits.js";
import { isLongList } from "../../values/list-edits.js";
import { remember } from "../../values/per-type.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields, Value } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseRow, IndexValue } from "../rows.js";
import { factsAs } from "./conformed-facts.js";
import type { Transition } from "./transition.js";
import { ValueTally } from "./value-tally.js";

/*
 * The values that a case is under follow from the newest release, its facts and whether it is live.
 * They depend on no setting, so every process works out the same, and a write need store only the
 * difference.
 */

export const INDEX_VALUE_BYTES = 512;

/** A case as an index sees it. */
export interface Standing {
  readonly row: CaseRow;
  readonly isLive: boolean;
}

export interface IndexChanges {
  readonly added: readonly IndexValue[];
  readonly removed: readonly IndexValue[];
}

interface Evaluated {
  readonly values: ReadonlySet<string>;
  /** Why some or all are missing. */
  readonly problem?: string | undefined;
}

const NO_VALUES: ReadonlySet<string> = new Set();
const NO_CHANGES: IndexChanges = { added: [], removed: [] };

/** Of a row that a transition has closed. */
export function standingOf(row: CaseRow): Standing {
  for (const _ in row.ledger.instances) return { row, isLive: true };
  return { row, isLive: false };
}

export function standingIn({ state }: Transition): Standing {
  return { row: state.case, isLive: state.tables.processes.size > 0 };
}

export function indexesOf({ linked }: LinkedRelease, type: string): readonly Index[] {
  return linked.find("case", type)?.indexes ?? [];
}

export function valuesUnder(
  release: LinkedRelease,
  { row, isLive }: Standing,
  index: Index,
): ReadonlySet<string> {
  return isLive ? evaluateIndex(release, factsAs(release, row), index).values : NO_VALUES;
}

export function isUnder(release: LinkedRelease, standing: Standing, index: Index, value: string) {
  const tally = standing.isLive && tallyAt(release, standing.row, index);
  return (tally ? tally.counts : valuesUnder(release, standing, index)).has(value);
}

export function indexChanges(
  release: LinkedRelease,
  before: Standing,
  after: Standing,
  indexes = indexesOf(release, after.row.type),
): IndexChanges {
  if (indexes.length === 0) return NO_CHANGES;
  const changes = { added: [] as IndexValue[], removed: [] as IndexValue[] };
  for (const it of indexes) {
    const isSame = (fact: string) => before.row.facts[fact] === after.row.facts[fact];
    if (before.isLive === after.isLive && factsOf(it).every(isSame)) continue;
    const { added, removed } = valuesMoved(release, before, after, it);
    for (const value of added) changes.added.push({ index: it.name, value });
    for (const value of removed) changes.removed.push({ index: it.name, value });
  }
  return changes;
}

function valuesMoved(release: LinkedRelease, before: Standing, after: Standing, index: Index) {
  const list = before.isLive && after.isLive && longListOf(release, after.row, index);
  const moved = list && tallyAt(release, before.row, index)?.moveTo(list);
  if (moved) return moved;
  const [old, values] = [valuesUnder(release, before, index), valuesUnder(release, after, index)];
  return {
    added: [...values].filter((value) => !old.has(value)),
    removed: [...old].filter((value) => !values.has(value)),
  };
}

/** Throws a `Refusal` if facts that this transition wrote leave an index without all its values. */
export function checkIndexes(t: Transition): void {
  const release = t.releases.current;
  const row = t.state.case;
  for (const index of indexesOf(release, row.type)) {
    if (!factsOf(index).some((fact) => row.ledger.changed[fact] === t.version)) continue;
    const counts = tallyAt(release, row, index)?.counts;
    if (counts && counts.size <= t.limits.indexValues) continue;
    const { values, problem } = evaluateIndex(release, factsAs(release, row), index);
    const subject = `the index \`${index.name}\``;
    if (problem) throw new Refusal("BAD_USER_INPUT", `${subject} ${problem}`);
    if (values.size <= t.limits.indexValues) continue;
    const limit = `${t.limits.indexValues} values (${limitName("indexValues")})`;
    throw new Refusal("LIMIT_EXCEEDED", `${subject} of one case may not have more than ${limit}`);
  }
}

/** By a case's key, which all its versions share. */
const tallies = new WeakMap<object, Map<Index, ValueTally>>();

/** Where an index takes a long list item by item, only the items that change are evaluated. */
function tallyAt(release: LinkedRelease, row: CaseRow, index: Index): ValueTally | undefined {
  const list = longListOf(release, row, index);
  if (!list) return undefined;
  const byIndex = remember(tallies, row.key, () => new Map<Index, ValueTally>(), undefined);
  const tally = remember(byIndex, index, () => newTally(release, index), undefined);
  return tally.moveTo(list) && tally;
}

function newTally(release: LinkedRelease, index: Index): ValueTally {
  const { fact, fields } = listReadItemwise(index.value)!;
  return new ValueTally((item) => {
    const value = fields.reduceRight<Value>((inner, name) => ({ [name]: inner }), [item]);
    const { values, problem } = evaluate(release, { [fact]: value }, index);
    return problem ? undefined : values;
  });
}

function longListOf(release: LinkedRelease, row: CaseRow, index: Index) {
  const read = listReadItemwise(index.value);
  if (!read || !isLongList(valueAt(row.facts, read))) return undefined;
  const list = valueAt(factsAs(release, row), read);
  return isLongList(list) ? list : undefined;
}

function valueAt(facts: Fields, { fact, fields }: FactField): Value {
  let value = fieldOf(facts, fact);
  for (const name of fields) value = isFields(value) ? fieldOf(value, name) : null;
  return value;
}

const evaluated = new WeakMap<Fields, Map<Index, Evaluated>>();

/** `facts` are as the release has them. */
export function evaluateIndex(release: LinkedRelease, facts: Fields, index: Index): Evaluated {
  const byIndex = remember(evaluated, facts, () => new Map<Index, Evaluated>(), undefined);
  return remember(byIndex, index, () => evaluate(release, facts, index), undefined);
}

function evaluate({ linked }: LinkedRelease, facts: Fields, index: Index): Evaluated {
  let result: Value;
  try {
    result = linked.evaluate(index.value, { ...pureScope(0), fact: (it) => fieldOf(facts, it) });
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    return { values: NO_VALUES, problem: `cannot be worked out: ${error.message}` };
  }
  const values = new Set<string>();
  let problem: string | undefined;
  for (const value of isList(result) ? result : [result]) {
    if (value === null || value === "") continue;
    const text = textOfValue(value);
    if (fitsIndex(text)) values.add(text);
    else problem = `has a value that is longer than ${INDEX_VALUE_BYTES} bytes`;
  }
  return { values, problem };
}

/** A scalar as it stands in a key or in an index. */
export function textOfValue(value: Value): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function fitsIndex(text: string): boolean {
  return text.length * 3 <= INDEX_VALUE_BYTES || Buffer.byteLength(text) <= INDEX_VALUE_BYTES;
}

const read = new WeakMap<Index, readonly string[]>();

function factsOf(index: Index): readonly string[] {
  return remember(read, index, factsIn, index.value);
}
