import type { Page } from "./generated";

export type Json = null | boolean | number | string | readonly Json[] | Fields;
export interface Fields {
  readonly [name: string]: Json;
}

export function isFields(value: Json | undefined): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: Json | undefined): value is readonly Json[] {
  return Array.isArray(value);
}

/** A user's field may be called `constructor`. */
export function fieldOf(value: Json | undefined, name: string): Json {
  return (isFields(value) && Object.hasOwn(value, name) ? value[name] : null) ?? null;
}

/** The order of a record's fields does not count. */
export function isSame(one: Json | undefined, other: Json | undefined): boolean {
  if (isList(one) && isList(other)) {
    return one.length === other.length && one.every((item, index) => isSame(item, other[index]));
  }
  if (!isFields(one) || !isFields(other)) return one === other;
  return Object.keys({ ...one, ...other }).every((name) =>
    isSame(fieldOf(one, name), fieldOf(other, name)),
  );
}

export interface Connection<Item> {
  readonly nodes: readonly Item[];
  readonly pageInfo: Page;
}
