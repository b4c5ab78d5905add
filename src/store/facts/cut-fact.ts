import { equal } from "../../values/equal.js";
import { isFields, isList, own } from "../../values/fields.js";
import { type ListEdit, listEdits } from "../../values/list-edits.js";
import { sizeOf } from "../../values/size-of.js";
import { LARGE_BYTES } from "../../values/value-edits.js";
import type { Fields, Value } from "../../values/value.js";
import { type FactPart, groupByMember, type PartContent, type PartRoute } from "./fact-part.js";

const PART_BYTES = 2048;
/** What is deeper stays whole, since each part repeats all that is around it. */
const MOST_DEPTH = 16;

type List = readonly Value[];

/** What a part is to hold. */
export interface Piece extends PartContent {
  readonly shared: number;
  /** The part that holds just this already. */
  readonly stored: FactPart | undefined;
  /** How many lists it is at either end of. */
  listEnds: number;
}

/** A value as it is stored. It has no parts of its own if it is new, or within a larger part. */
export interface StoredValue {
  readonly value: Value | undefined;
  readonly parts: readonly FactPart[];
}

/** Cuts a large value where its earlier version was cut, as far as it has not changed. */
export function cutFact(fact: Value, earlier: StoredValue): Piece[] {
  const pieces: Piece[] = [];
  let shared = 1;

  function add(route: PartRoute, held: Value, stored?: FactPart): void {
    const isKept = stored?.shared === shared;
    pieces.push({ route, held, shared, stored: isKept ? stored : undefined, listEnds: 0 });
    shared = route.length + 1;
  }

  function addWhole(route: PartRoute, held: Value, stored: FactPart | undefined): void {
    const isSame = stored?.route.length === route.length && equal(stored.held, held);
    add(route, held, isSame ? stored : undefined);
  }

  function cut(route: PartRoute, value: Value, before: StoredValue): void {
    if (route.length < MOST_DEPTH && isList(value)) cutList(route, value, before);
    else if (route.length < MOST_DEPTH && isFields(value)) cutRecord(route, value, before);
    else addWhole(route, value, before.parts[0]);
    shared = route.length;
  }

  function cutRecord(route: PartRoute, record: Fields, { value = null, parts }: StoredValue): void {
    const large = Object.keys(record).filter((name) => sizeOf(record[name]!) >= LARGE_BYTES);
    const small = { ...record, ...Object.fromEntries(large.map((name) => [name, []])) };
    addWhole(route, small, parts[0]);
    for (const name of large.sort()) {
      cut([...route, name], record[name]!, {
        value: isFields(value) ? own(value, name) : undefined,
        parts: parts.filter((part) => part.route[route.length] === name),
      });
    }
  }

  function cutList(route: PartRoute, list: List, before: StoredValue): void {
    const { keptParts, splitItems } = followItems(list, before, route.length);
    const first = pieces.length;
    let [loose, index] = [0, 0];
    const addLooseItems = () => {
      for (const items of evenGroups(list.slice(loose, index))) add(route, items);
    };
    while (index < list.length) {
      const [part, item] = [keptParts.get(index), splitItems.get(index)];
      if (!part && !item) {
        index++;
        continue;
      }
      addLooseItems();
      loose = index + (part ? (part.held as List).length : 1);
      if (item) cut([...route, 0], list[index]!, item);
      else add(route, list.slice(index, loose), part);
      index = loose;
    }
    addLooseItems();
    pieces[first]!.listEnds++;
    pieces.at(-1)!.listEnds++;
  }

  cut([], fact, earlier);
  return pieces;
}

/**
 * By their indexes in the new list: the parts that stay, and the items to cut in turn. An item is
 * cut from its first change on, so a list that is only added to keeps its items whole.
 */
function followItems(list: List, { value: before = null, parts }: StoredValue, depth: number) {
  const keptParts = new Map<number, FactPart>();
  const splitItems = new Map<number, StoredValue>();
  if (!isList(before) || parts.length === 0) return { keptParts, splitItems };
  const edits = listEdits(before, list);
  const growthOf = ({ removed, values }: ListEdit) => values.length - removed;

  const partsOfItems = new Map<number, FactPart[]>();
  let [start, next, growth] = [0, 0, 0];
  for (const group of groupByMember(parts, depth)) {
    const part = group[0]!;
    const isItem = part.route.length > depth;
    const end = start + (isItem ? 1 : (part.held as List).length);
    while (next < edits.length && edits[next]!.at + edits[next]!.removed <= start) {
      growth += growthOf(edits[next++]!);
    }
    const [last, edit] = [edits[next - 1], edits[next]];
    const isEdited = edit !== undefined && edit.at < end;
    if (isItem) {
      partsOfItems.set(start, group);
      if (!isEdited) splitItems.set(start + growth, { value: before[start], parts: group });
    } else if (!isEdited && !insertsAt(last, start) && !insertsAt(edit, end)) {
      keptParts.set(start + growth, part);
    }
    start = end;
  }

  growth = 0;
  for (const edit of edits) {
    edit.values.slice(0, edit.removed).forEach((item, offset) => {
      if (!holdsLargeList(item)) return;
      const at = edit.at + offset;
      splitItems.set(at + growth, { value: before[at], parts: partsOfItems.get(at) ?? [] });
    });
    growth += growthOf(edit);
  }
  return { keptParts, splitItems };
}

/** New items join the parts beside them, or else each would make a part of its own. */
function insertsAt(edit: ListEdit | undefined, index: number): boolean {
  return (
    edit !== undefined && edit.values.length > edit.removed && edit.at + edit.removed === index
  );
}

function holdsLargeList(value: Value): boolean {
  if (sizeOf(value) < LARGE_BYTES) return false;
  return isList(value) || (isFields(value) && Object.values(value).some(holdsLargeList));
}

/** Of about one size, near that of a part. */
function evenGroups(items: List): Value[][] {
  const total = sizeOf(items);
  const wanted = total / Math.ceil(total / PART_BYTES);
  const groups: Value[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    if (bytes >= wanted) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)!.push(item);
    bytes += sizeOf(item);
  }
  return groups;
}
