import { ERASED } from "../../values/erased.js";
import type { IgnoreReason, Listening } from "../rows.js";
import type { Eraser } from "./eraser.js";

/** Under these, everything is a user's value, whatever its fields are called. */
const VALUES = new Set(
  "facts appended payload input skillInput result output value values yielded arguments defaults within".split(
    " ",
  ),
);

/**
 * These hold Waybill's own words, or names from the program, which the kernel goes by. A property
 * that is not listed is erased, so a new one cannot hide a text.
 */
const OWN_WORDS = new Set(
  `at attached because begun calendar caseType channel code decimals decision destination do end ending
  errorCode executor fact fields finding finished fired follows history index kind lease message name
  on outcome process purpose results role route rule salt schedule sends skill state status step subject
  submissionId supplied table target timer token tool trace type what worker workflow`.split(/\s+/),
);

/** The same holds of all that is within these. */
const OWN_PARTS = new Set(["alertRoute", "chain", "renames", "timings", "tokenNames"]);

/** Outside a user's values, an instant is one that Waybill wrote. */
const INSTANT = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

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
  // A list of facts is one of their names.
  if (OWN_PARTS.has(property) || (property === "facts" && Array.isArray(stored))) return stored;
  if (property === "listens")
    return mapParts(stored, (it) => eraseInListening(it as Listening, eraser));
  if (VALUES.has(property)) return eraseInValue(stored, eraser);
  if (typeof stored !== "string") {
    return mapParts(stored, (part, name) => eraseIn(name ?? property, part, eraser));
  }
  const isOwn =
    OWN_WORDS.has(property) ||
    INSTANT.test(stored) ||
    (property === "reason" && Object.hasOwn(IGNORE_REASONS, stored));
  return isOwn ? stored : (eraser(stored) as Stored);
}

/**
 * The key only makes a shortlist, and must agree with what `where` gives. That may still give the
 * text, from the program, or a number that has its digits. So the wait goes on without a key.
 */
function eraseInListening(listening: Listening, eraser: Eraser): Listening {
  const erased = eraseIn("listening", listening, eraser);
  const { key, defaults, message, thread } = erased;
  if (key === listening.key && defaults === listening.defaults) return erased;
  return { message, fields: "", key: "[]", thread };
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
