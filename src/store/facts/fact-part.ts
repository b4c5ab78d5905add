import { isList } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";

/*
 * A case's row has its small facts, and the names of the others. Those are in `fact_parts`, so that
 * a commit writes only the parts that have changed.
 *
 * A part holds some neighbouring items of a list, or a text, or the small fields of a record. There
 * a large field has `[]` for its value, and its own parts follow. A part is stored within the lists
 * and records around it, so `{"annex": {"lines": [1, 2]}}` has two items of `case.annex.lines`.
 *
 * The parts of a fact cover all positions, with no gap and no overlap. So a process that reads only
 * the newer parts can tell which of the older ones they replace.
 */

/** In `cases.facts`: the names of the facts that are in parts. No fact can have this name. */
export const IN_PARTS = "#parts";

export const FIRST = -(2 ** 51);
export const LAST = 2 ** 51;

/** From a fact's value inwards: the name of a field, or 0 for an item of a list. */
export type PartRoute = readonly (string | 0)[];

export interface PartContent {
  readonly route: PartRoute;
  readonly held: Value;
}

export interface FactPart extends PartContent {
  readonly position: number;
  readonly until: number;
  /** How many lists and records it shares with the part before it. The first part has 1. */
  readonly shared: number;
  readonly bytes: number;
}

/** By fact, in order. */
export type FactParts = ReadonlyMap<string, readonly FactPart[]>;

export const NO_PARTS: FactParts = new Map();

export function bytesInParts(parts: FactParts): number {
  let bytes = 0;
  for (const ofFact of parts.values()) for (const part of ofFact) bytes += part.bytes;
  return bytes;
}

/** What `fact_parts.facts` has. */
export function wrapPart(fact: string, { route, held }: PartContent): Fields {
  const wrap = (inner: Value, step: string | 0) => (step === 0 ? [inner] : { [step]: inner });
  return { [fact]: route.reduceRight(wrap, held) };
}

export function unwrapPart(row: { fact: string; facts: Fields; depth: number }): PartContent {
  const route: (string | 0)[] = [];
  let held: Value = row.facts[row.fact]!;
  while (route.length < row.depth) {
    const [name, inner]: [string, Value] = Object.entries(held as Fields)[0]!;
    route.push(isList(held) ? 0 : name);
    held = inner;
  }
  return { route, held };
}

/**
 * Groups the parts of a list or a record that has `depth` others around it. A group is one part
 * with some of its members, or all the parts of one member.
 */
export function groupByMember(parts: readonly FactPart[], depth: number): FactPart[][] {
  const groups: FactPart[][] = [];
  for (const part of parts) {
    if (groups.length === 0 || part.shared === depth + 1) groups.push([part]);
    else groups.at(-1)!.push(part);
  }
  return groups;
}
