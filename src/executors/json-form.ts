import { checkDepth } from "../values/check-size.js";
import { isList, setField } from "../values/fields.js";
import { limitName, type Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";
import type { Value } from "../values/value.js";
import { failureOf } from "./failure.js";

/** A copy for user code, which may change it freely. */
export function copyOf<Kind extends Value>(value: Kind): Kind;
export function copyOf(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (isList(value)) return value.map(copyOf);
  const copy = {};
  for (const name of Object.keys(value)) setField(copy, name, copyOf(value[name]!));
  return copy;
}

interface Walk {
  readonly limits: Limits;
  /** A lower bound, which stops a huge value early. Decoding applies the exact limit. */
  bytes: number;
  /** The lists and objects around the part that is being read. */
  readonly around: object[];
}

/**
 * What user code handed over, as plain JSON that it can no longer change. `toJSON` counts, so a
 * `Date` is an instant. What JSON would quietly turn into null or `{}` is refused instead.
 */
export function jsonForm(handed: unknown, limits: Limits): Value {
  try {
    return formOf(handed, "", { limits, bytes: 0, around: [] }) ?? null;
  } catch (thrown) {
    const { error, code } = failureOf(thrown);
    if (code === "LIMIT_EXCEEDED") throw new Refusal(code, error);
    throw new Refusal("BAD_USER_INPUT", `it has no JSON form: ${error}`);
  }
}

function formOf(part: unknown, key: string | number, walk: Walk): Value | undefined {
  const value = standInFor(part, key);
  walk.bytes += 1 + lengthOf(key) + lengthOf(value);
  const { valueBytes } = walk.limits;
  if (walk.bytes > valueBytes) {
    const limit = `${valueBytes} bytes (${limitName("valueBytes")})`;
    throw new Refusal("LIMIT_EXCEEDED", `it is larger than ${limit}`);
  }
  if (typeof value === "string") return value;
  const lost = lostInJson(value === null ? part : value, walk);
  if (lost) throw new Error(`${key === "" ? "it" : `"${key}"`} is ${lost}`);
  if (typeof value !== "object" || value === null) return value as Value | undefined;
  walk.around.push(value);
  checkDepth(walk.around.length, walk.limits);
  const form = Array.isArray(value) ? listForm(value, walk) : recordForm(value, walk);
  walk.around.pop();
  return form;
}

function listForm(list: readonly unknown[], walk: Walk): Value {
  const items = [];
  for (let at = 0; at < list.length; at++) items.push(formOf(list[at], at, walk) ?? null);
  return items;
}

function recordForm(object: object, walk: Walk): Value {
  const record = {};
  for (const name of Object.keys(object)) {
    const field = formOf((object as Record<string, unknown>)[name], name, walk);
    if (field !== undefined) setField(record, name, field);
  }
  return record;
}

/** What `JSON.stringify` would write in its place. */
function standInFor(part: unknown, key: string | number): unknown {
  if (part === null || part === undefined || typeof part === "string") return part;
  const { toJSON } = part as { toJSON?: unknown };
  const value: unknown = typeof toJSON === "function" ? toJSON.call(part, String(key)) : part;
  const isBoxed = value instanceof String || value instanceof Number || value instanceof Boolean;
  return isBoxed ? value.valueOf() : value;
}

function lengthOf(value: unknown): number {
  return typeof value === "string" ? value.length : 0;
}

function lostInJson(value: unknown, { around }: Walk): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "bigint") return "a BigInt";
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return undefined;
  if (around.includes(value)) return "a circular reference";
  // A valid date has become a string by now.
  if (value instanceof Date) return "an invalid Date";
  if (value instanceof Promise) return "a Promise that was not awaited";
  return value instanceof Map || value instanceof Set ? `a ${value.constructor.name}` : undefined;
}
