import type { Type } from "./type.js";

/** A type as it is written in the language. */
export function describeType(type: Type): string {
  switch (type.kind) {
    case "list":
      return type.item.kind === "never" ? "[]" : `[${describeType(type.item)}]`;
    case "optional":
      return type.inner.kind === "never" ? "null" : `${describeType(type.inner)}?`;
    case "enum":
    case "record":
      return type.name;
    case "struct": {
      const fields = type.fields.map((field) => `${field.name}: ${describeType(field.type)}`);
      return fields.length === 0 ? "{}" : `{ ${fields.join(", ")} }`;
    }
    default:
      return type.kind;
  }
}
