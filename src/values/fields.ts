import { normalText } from "./text.js";
import type { Fields, Value } from "./value.js";

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isFields(value: Value): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A user's name may be `constructor`, so it is never looked up through the prototype. */
export function own<Item = Value>(
  record: Readonly<Record<string, Item>> | undefined,
  name: string,
): Item | undefined {
  return record && Object.hasOwn(record, name) ? record[name] : undefined;
}

/** Null if it is absent. */
export function fieldOf(fields: Fields, name: string): Value {
  return own(fields, name) ?? null;
}

/** An object from outside, with its fields' names spelt as a program's are. Of two equal names, one is kept. */
export function withNormalNames<Item>(
  given: Readonly<Record<string, Item>>,
): Readonly<Record<string, Item>> {
  if (Object.keys(given).every((name) => name === normalText(name))) return given;
  return Object.fromEntries(Object.entries(given).map(([name, item]) => [normalText(name), item]));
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
