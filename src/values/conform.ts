import { containsType, fieldsOf, isShaped, type Declarations } from "./declarations.js";
import { fieldOf, isFields, isList, setField } from "./fields.js";
import { lazy, perType } from "./per-type.js";
import type { Type } from "./type.js";
import type { Value } from "./value.js";

type Conformer = (value: Value) => Value;

const mayDiffer = (type: Type) => isShaped(type) || type.kind === "Decimal";

/** A part that does not have its type's shape is left as it is, for whoever reads it to report. */
export function createConform(declarations: Declarations): (type: Type, value: Value) => Value {
  const conformerOf = perType((type): Conformer => {
    if (type.kind === "optional") return conformerOf(type.inner);
    if (type.kind === "list" && containsType(type, declarations, mayDiffer)) {
      const conformItem = conformerOf(type.item);
      return (value) => (isList(value) ? value.map(conformItem) : value);
    }
    // It was written while the field was an `Int`.
    if (type.kind === "Decimal")
      return (value) => (typeof value === "number" ? String(value) : value);
    if (!isShaped(type)) return (value) => value;
    const fields = lazy(() =>
      fieldsOf(type, declarations).map((field) => ({ field, conform: conformerOf(field.type) })),
    );
    return (value) => {
      if (!isFields(value)) return value;
      const record: Record<string, Value> = {};
      for (const { field, conform } of fields()) {
        const stored = fieldOf(value, field.name);
        const keepsNull = field.type.kind === "optional" && Object.hasOwn(value, field.name);
        const missing = stored === null && !keepsNull;
        setField(record, field.name, missing ? (field.default ?? null) : conform(stored));
      }
      return record;
    };
  });
  return (type, value) => conformerOf(type)(value);
}
