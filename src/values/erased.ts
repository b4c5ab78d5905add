import type { Fields, Value } from "./value.js";

/** What stands where a text has been erased. */
export const ERASED = "[erased]";

/** Whether `given` can be what `stored` was before an erasure. */
export function equalApartFromErased(stored: Value, given: Value | undefined): boolean {
  if (typeof stored === "string" && stored.includes(ERASED)) return (given ?? null) !== null;
  if (typeof stored !== "object" || stored === null) return stored === given;
  if (typeof given !== "object" || given === null) return false;
  const parts = Object.entries(stored);
  return (
    parts.length === Object.keys(given).length &&
    parts.every(([name, part]) => equalApartFromErased(part, (given as Fields)[name]))
  );
}
