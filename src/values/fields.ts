import type { Fields, Value } from "./value.js";

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isFields(value: Value): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Null if it is absent, even when it is called `constructor`. */
export function fieldOf(fields: Fields, name: string): Value {
  return Object.hasOwn(fields, name) ? (fields[name] ?? null) : null;
}

/** For a record that is still being built. Assigning to `__proto__` would lose the field. */
export function setField(fields: Record<string, Value>, name: string, value: Value): void {
  if (name === "__proto__") {
    const property = { value, enumerable: true, writable: true, configurable: true };
    Object.defineProperty(fields, name, property);
  } else {
    fields[name] = value;
  }
}
