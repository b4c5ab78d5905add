import { isList } from "./fields.js";
import type { Fields, Value } from "./value.js";

/** Values never change. Small ones are quicker to measure again than to remember. */
const sizes = new WeakMap<object, number>();
/** The exact lengths of the JSON of those that have come near a limit. */
const lengths = new WeakMap<object, number>();
const REMEMBERED_BYTES = 256;
/** A number, a Bool or null, and a list or a record apart from what is in it. */
const SMALL_BYTES = 8;
/** No part has more JSON for its size than a character that is written as `\u0001`. */
const MOST_BYTES_PER_SIZE = 6;

/** Roughly the length of its JSON. */
export function sizeOf(value: Value): number {
  if (typeof value === "string") return value.length + 3;
  if (typeof value !== "object" || value === null) return SMALL_BYTES;
  const known = sizes.get(value);
  if (known !== undefined) return known;
  let size = SMALL_BYTES;
  if (isList(value)) {
    for (const item of value) size += sizeOf(item);
  } else {
    for (const name in value) size += name.length + 3 + sizeOf(value[name] ?? null);
  }
  if (size >= REMEMBERED_BYTES) sizes.set(value, size);
  return size;
}

/** For a value that cannot be measured, because it is not in memory. */
export function declareSize(value: object, size: number): void {
  sizes.set(value, size);
}

/** Whether their JSON is longer than so many bytes. Only fields near that are written out to tell. */
export function isLargerThan(fields: Fields, bytes: number): boolean {
  return sizeOf(fields) * MOST_BYTES_PER_SIZE > bytes && lengthOf(fields) > bytes;
}

function lengthOf(value: Value): number {
  if (typeof value !== "object" || value === null || sizeOf(value) < REMEMBERED_BYTES) {
    return Buffer.byteLength(JSON.stringify(value));
  }
  const length = lengths.get(value) ?? measureLength(value);
  lengths.set(value, length);
  return length;
}

/** By its members where those are remembered, since its last version had most of them. */
function measureLength(value: Fields | List): number {
  if (isList(value) && sizeOf(value) < value.length * REMEMBERED_BYTES) {
    return Buffer.byteLength(JSON.stringify(value));
  }
  const members = isList(value) ? value : Object.entries(value).flat();
  // A comma, a colon or the closing bracket follows each.
  return members.reduce<number>((length, it) => length + lengthOf(it) + 1, "[".length);
}

type List = readonly Value[];

/** One list after the other, measured without going through either again. */
export function concatenate(first: List, second: List): List {
  const list = first.concat(second);
  deriveSize(list, first, second, []);
  return list;
}

/** Measures a list by the one that it was made from. */
export function deriveSize(list: List, from: List, added: List, removed: List): void {
  const size = sizeOf(from) + sizeOf(added) - sizeOf(removed);
  if (size < REMEMBERED_BYTES) return;
  sizes.set(list, size);
  const length = lengths.get(from);
  if (length === undefined) return;
  const withCommas = (items: List) => (items.length === 0 ? 0 : lengthOf(items) - 1);
  lengths.set(list, length + withCommas(added) - withCommas(removed));
}
