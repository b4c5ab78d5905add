import { canonicalJson } from "../values/canonical-json.js";
import { equal } from "../values/equal.js";
import { remember } from "../values/per-type.js";
import type { Value } from "../values/value.js";
import type { Meter } from "./meter.js";

const LONGEST_SCAN = 16;
const indexes = new WeakMap<readonly Value[], ReadonlySet<Value>>();

/** Values of one type have the same key in a `Set` or a `Map` exactly when they are equal. */
export function keyOf(value: Value): Value {
  return typeof value === "object" && value !== null ? canonicalJson(value) : value;
}

/** A long list is indexed, so that checking one list against another stays linear. */
export function isMember(value: Value, list: readonly Value[], meter: Meter): boolean {
  if (list.length <= LONGEST_SCAN) return list.some((item) => equal(meter.read(value), item));
  meter.readOnce(list);
  return remember(indexes, list, indexOf, list).has(keyOf(meter.read(value)));
}

function indexOf(list: readonly Value[]): ReadonlySet<Value> {
  return new Set(list.map(keyOf));
}
