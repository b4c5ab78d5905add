import type { CaseRow } from "../../kernel/rows.js";
import { isList, own } from "../../values/fields.js";
import { type ListEdit, listEdits } from "../../values/list-edits.js";
import { sizeOf } from "../../values/size-of.js";
import type { Value } from "../../values/value.js";

/*
 * A case's row has its small facts, and the names of the others. Those are in `fact_parts`, a list
 * in many parts, so that a commit writes only the parts that have changed.
 *
 * The parts of a fact cover all positions, with no gap and no overlap. So a process that reads only
 * the newer parts can tell which of the older ones they replace.
 */

/** In `cases.facts`: the names of the facts that are in parts. No fact can have this name. */
export const IN_PARTS = "#parts";
/** A fact of this size is kept in parts. */
export const LARGE_FACT_BYTES = 4096;
const PART_BYTES = 2048;

export const FIRST = -(2 ** 51);
export const LAST = 2 ** 51;
/** Between the positions of parts that are added at either end. */
const STEP = 2 ** 28;

export interface FactPart {
  readonly position: number;
  readonly until: number;
  /** How many items it has. A fact that is no list has one part, with none. */
  readonly count: number;
  readonly bytes: number;
}

/** By fact, in order. */
export type FactParts = ReadonlyMap<string, readonly FactPart[]>;

export const NO_PARTS: FactParts = new Map();

export interface FactsWrite {
  /** The JSON of `cases.facts`. */
  readonly text: string;
  readonly parts: FactParts;
  readonly written: readonly { fact: string; part: FactPart; text: string }[];
  readonly dropped: readonly { fact: string; position: number }[];
}

/** `before` is the case as it is stored, in `parts`. SQL reads the facts of built-in cases directly. */
export function splitFacts(after: CaseRow, before: CaseRow, parts: FactParts): FactsWrite {
  const { type, facts } = after;
  if (parts.size === 0 && (sizeOf(facts) < LARGE_FACT_BYTES || type.startsWith("$"))) {
    return { text: JSON.stringify(facts), parts, written: [], dropped: [] };
  }
  const small: [string, Value][] = [];
  const split = new Map<string, readonly FactPart[]>();
  const written: FactsWrite["written"][number][] = [];
  for (const [fact, value] of Object.entries(facts)) {
    if (sizeOf(value) < LARGE_FACT_BYTES) {
      small.push([fact, value]);
      continue;
    }
    const layout = layOut(value, own(before.facts, fact), parts.get(fact)).map((piece) => {
      if (!("value" in piece)) return piece;
      const { position, until, value: held } = piece;
      const text = JSON.stringify({ [fact]: held });
      const part = { position, until, count: isList(held) ? held.length : 0, bytes: text.length };
      written.push({ fact, part, text });
      return part;
    });
    split.set(fact, layout);
  }
  if (split.size > 0) small.push([IN_PARTS, [...split.keys()].sort()]);
  const dropped = [...parts].flatMap(([fact, old]) =>
    positionsLeft(old, split.get(fact) ?? []).map((position) => ({ fact, position })),
  );
  return { text: JSON.stringify(Object.fromEntries(small)), parts: split, written, dropped };
}

export function bytesInParts(parts: FactParts): number {
  let bytes = 0;
  for (const ofFact of parts.values()) for (const part of ofFact) bytes += part.bytes;
  return bytes;
}

/** A part that is stored and stays, or one to write. */
type Piece = FactPart | { position: number; until: number; value: Value };

function layOut(value: Value, before: Value | undefined, parts?: readonly FactPart[]) {
  if (parts && value === before) return parts;
  if (!isList(value)) return [{ position: FIRST, until: LAST, value }];
  const edited = parts && before && isList(before) && layOutEdits(value, before, parts);
  return (edited || cut(value, FIRST, LAST)) as readonly Piece[];
}

/** Undefined if some place has had so many items put in that no position is left there. */
function layOutEdits(list: readonly Value[], before: readonly Value[], parts: readonly FactPart[]) {
  const { counts, touched } = countsAfter(parts, listEdits(before, list));
  const pieces: Piece[] = [];
  let start = 0;
  for (let index = 0; index < parts.length; index++) {
    const first = parts[index]!;
    let end = start + counts[index]!;
    if (touched.has(index)) {
      while (index + 1 < parts.length && touched.has(index + 1)) end += counts[++index]!;
      const fresh = cut(list.slice(start, end), first.position, parts[index]!.until);
      if (!fresh) return undefined;
      for (const piece of fresh) pieces.push(piece);
    } else pieces.push(first);
    start = end;
  }
  return pieces;
}

/** How many items each part has after the edits, and which parts are to be written again. */
function countsAfter(parts: readonly FactPart[], edits: readonly ListEdit[]) {
  const counts = parts.map(({ count }) => count);
  const touched = new Set<number>();
  let [index, end] = [0, parts[0]!.count];
  const moveTo = (item: number) => {
    while (item >= end && index + 1 < parts.length) end += parts[++index]!.count;
    touched.add(index);
  };
  for (const { at, removed, values } of edits) {
    moveTo(at);
    counts[index]! += values.length;
    for (let item = at; item < at + removed; item++) {
      moveTo(item);
      counts[index]!--;
    }
  }
  // The positions of a part that has no items left go to its neighbours.
  for (const place of Array.from(touched)) {
    if (counts[place] === 0) touched.add(place - 1).add(place + 1);
  }
  return { counts, touched };
}

/** Into parts of about one size, which cover the positions. Undefined if those are too few. */
function cut(items: readonly Value[], position: number, until: number): Piece[] | undefined {
  const total = sizeOf(items);
  const wanted = total / Math.ceil(total / PART_BYTES);
  const groups: Value[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    if (bytes >= wanted) {
      groups.push([]);
      bytes = 0;
    }
    groups.at(-1)!.push(item);
    bytes += sizeOf(item);
  }
  const step = Math.min(STEP, Math.floor((until - position) / (groups.length + 1)));
  if (step === 0 && groups.length > 1) return undefined;
  // At either end of the list, the outermost part keeps most of the room.
  const base = position !== FIRST ? position : until === LAST ? 0 : until - groups.length * step;
  const startOf = (index: number) =>
    index === 0 ? position : index === groups.length ? until : base + index * step;
  return groups.map((value, index) => ({
    position: startOf(index),
    until: startOf(index + 1),
    value,
  }));
}

/** Those of the old parts at which no new part begins. */
function positionsLeft(old: readonly FactPart[], parts: readonly FactPart[]): number[] {
  const left: number[] = [];
  let index = 0;
  for (const { position } of old) {
    while (index < parts.length && parts[index]!.position < position) index++;
    if (parts[index]?.position !== position) left.push(position);
  }
  return left;
}
