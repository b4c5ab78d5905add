import type { Value } from "../values/value.js";
import type { Outgoing } from "./connector.js";
import { NotSent } from "./not-sent.js";

/** Shows as nothing, and keeps a chat from reading what it splits as a mention or as markup. */
export const WORD_JOINER = "\u2060";

export function field({ payload }: Outgoing, name: string): Value {
  return Object.hasOwn(payload, name) ? (payload[name] ?? null) : null;
}

export function asText(value: Value): string {
  return typeof value === "string" ? value : value === null ? "" : JSON.stringify(value);
}

/** The channel's `text`, and then a line for each of its other parameters that has a value. */
export function chatText(command: Outgoing): string {
  const others = Object.entries(command.payload)
    .filter(([name, value]) => name !== "text" && value !== null)
    .map(([name, value]) => `${name}: ${asText(value)}`);
  const text = [asText(field(command, "text")), ...others].filter(Boolean).join("\n");
  if (text.trim() === "") throw new NotSent("the text is empty", "never");
  return text;
}

/** Providers refuse longer text, or cut it without a word. */
export function requireWithin(length: number, most: number, unit: string): void {
  if (length <= most) return;
  throw new NotSent(`the text has ${length} ${unit}, and the provider takes ${most}`, "never");
}

export function recipient({ to }: Outgoing): string {
  if (to !== undefined) return to;
  throw new NotSent("neither the step nor the binding has a `to`", "never");
}

/** A `Decimal` becomes a number only where the number is exactly the same. */
export function numberIfExact(command: Outgoing, name: string): Value {
  const value = field(command, name);
  const isDecimal = typeof value === "string" && command.decimals.includes(name);
  const isExact = isDecimal && value.replace(/\D/g, "").length <= 15 && String(+value) === value;
  return isExact ? Number(value) : value;
}

/** Any text as printable ASCII with no quote or backslash. Different texts stay different. */
export function headerText(text: string): string {
  return text.replace(/[^!#$&-[\]-~]/gu, encodeURIComponent);
}
