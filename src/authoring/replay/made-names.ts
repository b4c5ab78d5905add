import { canonicalJson } from "../../values/canonical-json.js";
import { equal } from "../../values/equal.js";
import type { Value } from "../../values/value.js";

/** A wait's token or a send's id, also as a `Code`. */
const MADE_NAME = /[0-9a-f]{32}/gi;

export function madeNamesIn(value: unknown): string[] {
  return (
    JSON.stringify(value)
      .match(MADE_NAME)
      ?.map((name) => name.toLowerCase()) ?? []
  );
}

/** A field that is null counts as absent, since a release may add an optional one. */
function textOf(value: Value): string {
  const withoutNulls = (part: Value): unknown => {
    if (typeof part !== "object" || part === null) return part;
    if (Array.isArray(part)) return part.map(withoutNulls);
    const fields = Object.entries(part).filter(([, field]) => field !== null);
    return Object.fromEntries(fields.map(([name, field]) => [name, withoutNulls(field)]));
  };
  return canonicalJson(withoutNulls(value));
}

/** The same for values that differ in their made names alone. */
export function outlineOf(value: Value): string {
  return textOf(value).replace(MADE_NAME, "#");
}

/**
 * Tokens and ids derive from a case's secret, which never leaves the server. So a replay makes names
 * of its own, and pairs each with the recorded one that stands in the same place.
 */
export class MadeNames {
  readonly #played = new Map<string, string>();
  readonly #recorded = new Map<string, string>();

  constructor(private readonly isMadeInPlay: (name: string) => boolean) {}

  pair(recorded: string, played: string): void {
    this.#played.set(recorded, played);
    this.#recorded.set(played, recorded);
  }

  asPlayed<Item>(recorded: Item): Item {
    return renamed(recorded, this.#played);
  }

  asRecorded<Item>(played: Item): Item {
    return renamed(played, this.#recorded);
  }

  /** If they are, their names are paired from now on. */
  areSame(recorded: Value, played: Value): boolean {
    if (this.#played.size === 0 && equal(recorded, played)) return true;
    const [before, after] = [textOf(this.asPlayed(recorded)), textOf(played)];
    if (before === after) return true;
    if (before.replace(MADE_NAME, "#") !== after.replace(MADE_NAME, "#")) return false;
    const made = madeNamesIn(after);
    const pairs = madeNamesIn(before)
      .map((name, at) => [name, made[at]!] as const)
      .filter(([one, other]) => one !== other);
    const isFree = (name: string) => !this.#recorded.has(name);
    const fit = pairs.every(([one, it]) => isFree(one) && isFree(it) && this.isMadeInPlay(it));
    if (fit) for (const [one, other] of pairs) this.pair(one, other);
    return fit && pairs.length > 0;
  }
}

function renamed<Item>(item: Item, names: ReadonlyMap<string, string>): Item {
  if (names.size === 0 || item === undefined) return item;
  const text = JSON.stringify(item).replace(MADE_NAME, (name) => {
    const other = names.get(name.toLowerCase()) ?? name;
    return /[A-F]/.test(name) ? other.toUpperCase() : other;
  });
  return JSON.parse(text) as Item;
}
