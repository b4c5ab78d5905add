import { isList } from "./fields.js";
import type { Value } from "./value.js";

/** Values never change. Small ones are quicker to measure again than to remember. */
const sizes = new WeakMap<object, number>();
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

/** Whether its JSON is longer than so many bytes. Only one near that is written out to tell. */
export function isLargerThan(value: Value, bytes: number): boolean {
  if (sizeOf(value) * MOST_BYTES_PER_SIZE <= bytes) return false;
  return Buffer.byteLength(JSON.stringify(value)) > bytes;
}

/** One list after the other, measured without going through either again. */
export function concatenate(first: readonly Value[], second: readonly Value[]): readonly Value[] {
  const list = first.concat(second);
  const size = sizeOf(first) + sizeOf(second) - SMALL_BYTES;
  if (size >= REMEMBERED_BYTES) sizes.set(list, size);
  return list;
}
