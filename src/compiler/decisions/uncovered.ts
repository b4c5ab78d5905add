import { countShared, differenceOf, intersectionOf } from "../../rules/decisions/spans.js";
import { weightOf, type Box } from "./box.js";
import { cutBetweenRows } from "./cut.js";
import type { Effort } from "./effort.js";
import type { CheckedRow } from "./table.js";

const STEPS_PER_PART = 100;

/**
 * Parts of a box that no row takes; between them, all of it that none does. It cuts the box between
 * rows where it can, or else takes away the row that covers most, and goes on with each piece.
 */
export function* uncoveredParts(
  box: Box,
  rows: readonly CheckedRow[],
  effort: Effort,
): Generator<Box> {
  const pending = [{ part: box, candidates: rows }];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { part, candidates } = next;
    const { touching, largest, largestShare, totalShare } = survey(part, candidates, effort);
    if (!largest) {
      yield part;
      continue;
    }
    // Where one row covers most, or all of them together cover little, the end is near anyway.
    const worthCutting = largestShare < 0.5 && totalShare > 0.5 && touching.length > 4;
    const cut = worthCutting ? cutBetweenRows(part, touching, effort) : undefined;
    for (const rest of (cut ?? subtract(part, largest.box)).reverse()) {
      pending.push({ part: rest, candidates: touching });
    }
  }
}

function survey(part: Box, candidates: readonly CheckedRow[], effort: Effort) {
  const sizes = part.map((spans) => countShared(spans, spans));
  const weight = weightOf(part);
  const touching: CheckedRow[] = [];
  let largest: CheckedRow | undefined;
  let largestShare = -1;
  let totalShare = 0;
  let steps = STEPS_PER_PART;
  for (const row of candidates) {
    steps += (weight + row.weight) / 2;
    let share = 1;
    let shared = 1;
    for (let axis = 0; axis < part.length && shared > 0; axis++) {
      shared = countShared(part[axis]!, row.box[axis]!);
      share *= shared / sizes[axis]!;
    }
    if (shared === 0) continue;
    touching.push(row);
    totalShare += share;
    if (share > largestShare) [largest, largestShare] = [row, share];
    if (share === 1) break;
  }
  effort.spend(steps);
  return { touching, largest, largestShare, totalShare };
}

/** Boxes that do not overlap, at most one for each axis. */
function subtract(box: Box, taken: Box): Box[] {
  const parts: Box[] = [];
  let inside = box;
  for (const [axis, spans] of box.entries()) {
    const outside = differenceOf(spans, taken[axis]!);
    if (outside.length === 0) continue;
    parts.push(inside.with(axis, outside));
    inside = inside.with(axis, intersectionOf(spans, taken[axis]!));
  }
  return parts;
}
