import { equal } from "./equal.js";
import { isList } from "./fields.js";
import { deriveSize } from "./size-of.js";
import type { Value } from "./value.js";

type List = readonly Value[];

/** From this length on, a change to a list is dealt with item by item. */
const LONG_LIST = 100;

const NO_ITEM = -1;

export function isLongList(value: Value | undefined): value is List {
  return value !== undefined && isList(value) && value.length >= LONG_LIST;
}

/** From the index `at` of the earlier list, so many items are `removed` and `values` take their place. */
export type ListEdit = {
  readonly at: number;
  readonly removed: number;
  readonly values: List;
};

/**
 * The edits, in order, that turn one list into the other. They are the fewest where items were only
 * added, dropped or replaced at each place. Otherwise they cover more than they need.
 */
export function listEdits(before: List, after: List, isSame = equal): ListEdit[] {
  const edits: ListEdit[] = [];
  let [from, to, fromEnd, toEnd] = [0, 0, before.length, after.length];
  const match = (one: number, other: number) =>
    one < fromEnd && other < toEnd && isSame(before[one]!, after[other]!);
  const skipMatches = () => {
    const most = Math.min(fromEnd - from, toEnd - to);
    let count = 0;
    while (count < most && before[from + count] === after[to + count]) count++;
    while (match(from + count, to + count)) count++;
    [from, to] = [from + count, to + count];
  };
  /** How many items of each list come before the next match. */
  const nextMatch = (): [removed: number, added: number] => {
    for (let count = 1; from + count < fromEnd || to + count < toEnd; count++) {
      if (match(from + count, to + count)) return [count, count];
      if (match(from + count, to)) return [count, 0];
      if (match(from, to + count)) return [0, count];
    }
    return [fromEnd - from, toEnd - to];
  };

  if (before === after) return edits;
  skipMatches();
  while (fromEnd > from && toEnd > to && match(fromEnd - 1, toEnd - 1)) {
    fromEnd--;
    toEnd--;
  }
  while (from < fromEnd || to < toEnd) {
    const [removed, added] = nextMatch();
    edits.push({ at: from, removed, values: after.slice(to, to + added) });
    [from, to] = [from + removed, to + added];
    skipMatches();
  }
  return edits;
}

/** The new list is measured without going through the items that stay. */
export function applyEdits(list: List, edits: readonly ListEdit[]): List {
  if (edits.length === 0) return list;
  const growth = edits.reduce((sum, { removed, values }) => sum + values.length - removed, 0);
  const edited = Array<Value>(list.length + growth);
  let [from, to] = [0, 0];
  for (const { at, removed, values } of edits) {
    while (from < at) edited[to++] = list[from++]!;
    for (const value of values) edited[to++] = value;
    from += removed;
  }
  while (from < list.length) edited[to++] = list[from++]!;
  deriveSize(edited, list, addedBy(edits), removedBy(edits, list));
  return edited;
}

export function addedBy(edits: readonly ListEdit[]): List {
  return edits.flatMap(({ values }) => values);
}

export function removedBy(edits: readonly ListEdit[], list: List): List {
  return edits.flatMap(({ at, removed }) => list.slice(at, at + removed));
}

/** `map` is also given the index in the earlier list of the item that a value replaces, or -1. */
export function withValues(
  edits: readonly ListEdit[],
  map: (value: Value, replaced: number) => Value,
): ListEdit[] {
  return edits.map(({ at, removed, values }) => ({
    at,
    removed,
    values: values.map((value, offset) => map(value, offset < removed ? at + offset : NO_ITEM)),
  }));
}

/** Where a list has items that its earlier version lacks, each with the item that it replaces. */
export function newItems(before: List, after: List) {
  const items: { index: number; earlier: Value | undefined }[] = [];
  let growth = 0;
  for (const { at, removed, values } of listEdits(before, after, Object.is)) {
    for (let offset = 0; offset < values.length; offset++) {
      const earlier = offset < removed ? before[at + offset] : undefined;
      items.push({ index: at + growth + offset, earlier });
    }
    growth += values.length - removed;
  }
  return items;
}
