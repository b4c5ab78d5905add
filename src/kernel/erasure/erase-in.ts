import { ERASED } from "../../values/erased.js";
import type { IgnoreReason } from "../rows.js";
import type { Eraser } from "./eraser.js";

/** Under these, everything is a user's value, whatever its fields are called. */
const VALUES = new Set(
  "facts appended payload input skillInput result output value values yielded arguments defaults".split(
    " ",
  ),
);

/**
 * These hold Waybill's own words, or names from the program, which the kernel goes by. A property
 * that is not listed is erased, so a new one cannot hide a text.
 */
const OWN_WORDS = new Set(
  `at attached because begun caseType chain channel code decision destination do end ending errorCode
  executor fact fields finding finished fired follows history index kind lease message name on
  outcome process purpose results role rule salt sends skill state status step table timer token tool
  trace type what worker workflow`.split(/\s+/),
);

const IGNORE_REASONS: Record<IgnoreReason, true> = {
  NO_MATCH: true,
  AMBIGUOUS: true,
  ALREADY_RUNNING: true,
  NO_ROUTE: true,
};

export function holdsOwnWords(property: string): boolean {
  return OWN_WORDS.has(property);
}

/** Erases within a property of a row or an event. Gives the very same object if nothing changes. */
export function eraseIn<Stored>(property: string, stored: Stored, eraser: Eraser): Stored {
  if (VALUES.has(property)) return eraseInValue(stored, eraser);
  if (typeof stored !== "string") {
    return mapParts(stored, (part, name) => eraseIn(name ?? property, part, eraser));
  }
  const isOwn =
    OWN_WORDS.has(property) || (property === "reason" && Object.hasOwn(IGNORE_REASONS, stored));
  return isOwn ? stored : (eraser(stored) as Stored);
}

function eraseInValue<Stored>(stored: Stored, eraser: Eraser): Stored {
  if (typeof stored === "string") return eraser(stored) as Stored;
  if (typeof stored === "number")
    return eraser(`${stored}`) === ERASED ? (ERASED as Stored) : stored;
  return mapParts(stored, (part) => eraseInValue(part, eraser));
}

/** An item of a list has no name. */
function mapParts<Whole>(whole: Whole, map: (part: unknown, name?: string) => unknown): Whole {
  if (typeof whole !== "object" || whole === null) return whole;
  const isList = Array.isArray(whole);
  const before = Object.entries(whole);
  const after = before.map(([name, part]) => [name, map(part, isList ? undefined : name)] as const);
  if (after.every(([, part], index) => part === before[index]![1])) return whole;
  return (isList ? after.map(([, part]) => part) : Object.fromEntries(after)) as Whole;
}
