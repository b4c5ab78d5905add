import { limitName, type Limits } from "./limits.js";
import { Refusal } from "./refusal.js";

/** An object that is its own fields, as a `Map`, a `Date`, a `Buffer` or a promise is not. */
export function isDataObject(input: unknown): input is Readonly<Record<string, unknown>> {
  if (typeof input !== "object" || input === null) return false;
  return (
    Object.getPrototypeOf(input) === Object.prototype ||
    Object.prototype.toString.call(input) === "[object Object]"
  );
}

/**
 * Refuses input whose JSON, escapes aside, would pass `valueBytes` or `valueDepth`. It stops at the
 * limit, so neither a huge value nor one that contains itself costs more than an allowed one.
 */
export function checkSize(input: unknown, limits: Limits): void {
  addBytes(input, 0, 1, limits);
}

function addBytes(input: unknown, before: number, depth: number, limits: Limits): number {
  let bytes = before;
  if (typeof input === "string") {
    bytes += input.length > limits.valueBytes ? input.length : Buffer.byteLength(input) + 2;
  } else if (typeof input === "number" || typeof input === "boolean") {
    bytes += String(input).length;
  } else if (Array.isArray(input)) {
    checkDepth(depth, limits);
    bytes += Math.max(input.length + 1, 2);
    for (const item of input) bytes = addBytes(item, bytes, depth + 1, limits);
  } else if (isDataObject(input)) {
    checkDepth(depth, limits);
    bytes += 1;
    for (const name of Object.keys(input)) {
      bytes = addBytes(input[name], bytes + name.length + '"":,'.length, depth + 1, limits);
    }
  } else {
    bytes += "null".length;
  }
  if (bytes <= limits.valueBytes) return bytes;
  throw new Refusal(
    "LIMIT_EXCEEDED",
    `the value is larger than the limit of ${limits.valueBytes} bytes (${limitName("valueBytes")})`,
  );
}

export function checkDepth(depth: number, limits: Limits): void {
  if (depth <= limits.valueDepth) return;
  throw new Refusal(
    "LIMIT_EXCEEDED",
    `the value is nested deeper than the limit of ${limits.valueDepth} levels ` +
      `(${limitName("valueDepth")}), or contains itself`,
  );
}
