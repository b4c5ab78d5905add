import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import type { ByIndex } from "../commands.js";
import type { LinkedRelease } from "../outcome.js";
import type { CaseAddress, IndexValue, Within } from "../rows.js";
import { indexesOf, isUnder, type Standing } from "../transition/index-values.js";

/**
 * The type of the built-in case of one value of an index. It takes the value's messages that do not
 * find exactly one case: it keeps them, sends them to many, or records that they were ambiguous.
 */
export const VALUE_CASE = "$index";

/** How many of the cases that make a message ambiguous are named. */
export const MOST_NAMED = 20;

export type Key = CaseAddress["key"];

/** What was stored under a message's value when it was looked up. */
export interface IndexLookup {
  /** Oldest first. Unless the message is for every case, at most one more than are named. */
  readonly keys: readonly Key[];
  /** The case that already has a message with its id. */
  readonly holder?: CaseAddress | undefined;
}

/** What a look-up found no longer holds, so it must be made again. */
export class StaleFinding extends Refusal {
  constructor() {
    super("UNAVAILABLE", "The cases under this value keep changing. It is safe to try again.");
  }
}

export function valueCaseOf(type: string, { index, value }: IndexValue): CaseAddress {
  return { type: VALUE_CASE, key: [type, index, value] };
}

export function valueAt({ key }: CaseAddress): IndexValue & { readonly type: string } {
  const [type, index, value] = key as [string, string, string];
  return { type, index, value };
}

/** Where a message goes: to its one case directly, and otherwise to the case of its value. */
export function targetOf(valueCase: CaseAddress, { keys, holder }: IndexLookup): CaseAddress {
  if (holder) return holder;
  return keys.length === 1 ? { type: valueAt(valueCase).type, key: keys[0]! } : valueCase;
}

export function isFoundBy(release: LinkedRelease, standing: Standing, by: ByIndex): boolean {
  const { type, facts } = standing.row;
  const index = indexesOf(release, type).find(({ name }) => name === by.index);
  if (!index || !isUnder(release, standing, index, by.value)) return false;
  return isWithin(facts, by.within);
}

export function isWithin(facts: Fields, within: Within | undefined): boolean {
  return (
    !within ||
    Object.entries(within).some(([fact, parties]) => parties.includes(fieldOf(facts, fact)))
  );
}
