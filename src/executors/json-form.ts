import { limitName, type Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";
import type { Value } from "../values/value.js";
import { failureOf } from "./failure.js";

/** A copy for user code, which may change it freely. */
export function copyOf<Kind extends Value>(value: Kind): Kind {
  return JSON.parse(JSON.stringify(value)) as Kind;
}

/**
 * What user code handed over, as plain JSON that it can no longer change. `toJSON` counts, so a
 * `Date` is an instant. What JSON would quietly turn into null or `{}` is refused instead.
 */
export function jsonForm(handed: unknown, limits: Limits): Value {
  if (handed === undefined || handed === null) return null;
  // A lower bound, which stops a huge value early. Decoding applies the exact limit.
  let bytes = 0;
  function check(this: unknown, key: string, value: unknown): unknown {
    bytes += 1 + (Array.isArray(this) ? 0 : key.length);
    if (typeof value === "string") bytes += value.length;
    if (bytes > limits.valueBytes) {
      throw new Refusal(
        "LIMIT_EXCEEDED",
        `it is larger than ${limits.valueBytes} bytes (${limitName("valueBytes")})`,
      );
    }
    const lost = lostInJson(value === null ? (this as Record<string, unknown>)[key] : value);
    if (lost) throw new Error(`${key === "" ? "it" : `"${key}"`} is ${lost}`);
    return value;
  }
  try {
    return JSON.parse(JSON.stringify(handed, check) ?? "null") as Value;
  } catch (thrown) {
    const { error, code } = failureOf(thrown);
    if (code === "LIMIT_EXCEEDED") throw new Refusal(code, error);
    throw new Refusal("BAD_USER_INPUT", `it has no JSON form: ${error}`);
  }
}

function lostInJson(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null) return undefined;
  // A valid date has become a string by now.
  if (value instanceof Date) return "an invalid Date";
  if (value instanceof Promise) return "a Promise that was not awaited";
  return value instanceof Map || value instanceof Set ? `a ${value.constructor.name}` : undefined;
}
