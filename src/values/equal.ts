import { fieldOf, isFields, isList } from "./fields.js";
import type { Value } from "./value.js";

export function equal(left: Value, right: Value): boolean {
  if (left === right) return true;
  if (isList(left)) {
    return (
      isList(right) &&
      left.length === right.length &&
      left.every((item, index) => equal(item, right[index] ?? null))
    );
  }
  if (!isFields(left) || !isFields(right)) return false;
  const names = Object.keys(left);
  return (
    names.length === Object.keys(right).length &&
    names.every(
      (name) => Object.hasOwn(right, name) && equal(fieldOf(left, name), fieldOf(right, name)),
    )
  );
}
