import { isDataObject } from "./check-size.js";
import { type Declarations, fieldsOf, isRequired, isShaped, withoutNull } from "./declarations.js";
import { normalText } from "./text.js";
import type { Field, Type } from "./type.js";

/**
 * For input from a partner, who may add fields at any time, and often writes `""` for no value.
 * Leaves out both, at every depth. Whatever else is wrong stays, for the decoder to refuse.
 */
export function declaredPart(input: unknown, type: Type, declarations: Declarations): unknown {
  const inner = withoutNull(type);
  if (inner.kind === "list" && Array.isArray(input)) {
    return input.map((item) => declaredPart(item, inner.item, declarations));
  }
  if (!isShaped(inner) || !isDataObject(input)) return input;
  const fields = new Map(fieldsOf(inner, declarations).map((field) => [field.name, field]));
  const entries = Object.entries(input).flatMap(([name, value]) => {
    const field = fields.get(normalText(name));
    if (!field || standsForNothing(value, field)) return [];
    return [[name, declaredPart(value, field.type, declarations)] as const];
  });
  return Object.fromEntries(entries);
}

function standsForNothing(value: unknown, field: Field): boolean {
  if (typeof value !== "string" || value.trim() !== "") return false;
  return !isRequired(field) && withoutNull(field.type).kind !== "Text";
}
