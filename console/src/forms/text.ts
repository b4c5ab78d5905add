import type { Json } from "../api/shapes";
import { isText, type Schema } from "./schema";

/* Between a value and the text that people type for it. */

const UNITS = [
  ["W", /^(w|weeks?|tuần)$/],
  ["D", /^(d|days?|ngày)$/],
  ["H", /^(h|hrs?|hours?|giờ|tiếng)$/],
  ["M", /^(m|mins?|minutes?|phút)$/],
  ["S", /^(s|secs?|seconds?|giây)$/],
] as const;

/** Text that is no value of the type is passed on, for the server to say what is wrong. */
export function fromText(typed: string, shape: Schema): Json {
  if (isText(shape)) return typed;
  const text = typed.trim();
  if (text === "") return null;
  if (shape.type === "boolean" && /^(true|false)$/.test(text)) return text === "true";
  if (shape.format === "duration") return durationOf(text) ?? text;
  const isWhole = /^[-+]?\d+$/.test(text) && Number.isSafeInteger(Number(text));
  return shape.type === "integer" && isWhole ? Number(text) : text;
}

export function toText(value: Json, shape: Schema): string {
  const text = typeof value === "object" ? "" : String(value);
  // Before the T, an M would mean months.
  if (shape.format !== "duration" || !/^-?P([\d.]+[WD])*(T([\d.]+[HMS])+)?$/.test(text))
    return text;
  return text
    .replaceAll(/[PT]/g, "")
    .replaceAll(/[A-Z]/g, (unit) => `${unit.toLowerCase()} `)
    .trim();
}

/** `1d 2h` and `2 giờ 30 phút`, in ISO 8601. */
function durationOf(text: string): string | undefined {
  const [, sign, words = ""] = /^(-?)(.*)$/s.exec(text.normalize().toLowerCase())!;
  const parts = [...words.matchAll(/(\d+(?:\.\d+)?) *(\p{L}+) */guy)];
  const [weeks, days, ...time] = UNITS.map(([letter, unit]) => {
    const part = parts.find(([, , word]) => unit.test(word!));
    return part ? part[1] + letter : "";
  });
  const isAllRead =
    parts.map(([part]) => part).join("") === words &&
    [weeks, days, ...time].filter(Boolean).length === parts.length;
  if (parts.length === 0 || !isAllRead) return undefined;
  return `${sign}P${weeks}${days}${time.some(Boolean) ? `T${time.join("")}` : ""}`;
}

/** An instant as a `datetime-local` input holds it: in the viewer's zone. */
export function localTimeOf(instant: string): string {
  const time = new Date(instant);
  if (Number.isNaN(time.getTime())) return "";
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
