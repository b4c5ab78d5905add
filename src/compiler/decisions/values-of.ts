import { fieldsOf, type Declarations } from "../../values/declarations.js";
import type { Field, Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import { valuesBetween } from "./values-between.js";

/** Distinct values of any type, simplest first. It ends only when the type has no more. */
export function* valuesOf(type: Type, declarations: Declarations): Generator<Value> {
  switch (type.kind) {
    case "optional":
      yield null;
      return yield* valuesOf(type.inner, declarations);
    case "list":
      yield [];
      for (const item of valuesOf(type.item, declarations)) {
        for (let length = 1; ; length++) yield Array.from({ length }, () => item);
      }
      return;
    case "record":
    case "struct":
      return yield* recordsOf(fieldsOf(type, declarations), declarations);
    default:
      return yield* valuesBetween(type, undefined, undefined, declarations);
  }
}

/** By halves, so that a record with thousands of fields does not exhaust the stack. */
function* recordsOf(fields: readonly Field[], declarations: Declarations): Generator<Fields> {
  const [field] = fields;
  if (!field) return yield {};
  if (fields.length === 1) {
    for (const value of valuesOf(field.type, declarations)) yield { [field.name]: value };
    return;
  }
  const half = fields.length >> 1;
  for (const front of recordsOf(fields.slice(0, half), declarations)) {
    for (const back of recordsOf(fields.slice(half), declarations)) yield { ...front, ...back };
  }
}
