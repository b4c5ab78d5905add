import { isDate } from "./date.js";

/** The years 1 to 9999: those that both ISO 8601's plain form and PostgreSQL can write. */
export const FIRST_INSTANT_MS = Date.parse("0001-01-01T00:00:00Z");
export const LAST_INSTANT_MS = Date.parse("9999-12-31T23:59:59.999Z");

const INSTANT =
  /^(.{10})[T ]((?:[01]\d|2[0-3]):[0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?(?:Z|([+-](?:[01]\d|2[0-3]))(?::?([0-5]\d))?)$/i;

/** Takes a canonical instant. */
export function instantToMs(instant: string): number {
  return Date.parse(instant);
}

export function msToInstant(ms: number): string {
  const text = new Date(ms).toISOString();
  return text.endsWith(".000Z") ? `${text.slice(0, -5)}Z` : text;
}

export function isInstantMs(ms: number): boolean {
  return ms >= FIRST_INSTANT_MS && ms <= LAST_INSTANT_MS;
}

/** The canonical form of an ISO 8601 time with an offset. Parts of a millisecond are dropped. */
export function parseInstant(text: string): string | undefined {
  const match = INSTANT.exec(text);
  if (!match) return undefined;
  const [, date = "", time, seconds = "00", fraction = "", hours = "+00", minutes = "00"] = match;
  if (!isDate(date)) return undefined;
  const milliseconds = fraction.slice(0, 3).padEnd(3, "0");
  const ms = Date.parse(`${date}T${time}:${seconds}.${milliseconds}${hours}:${minutes}`);
  return isInstantMs(ms) ? msToInstant(ms) : undefined;
}
