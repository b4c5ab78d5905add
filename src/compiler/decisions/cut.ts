import {
  countShared,
  differenceOf,
  intersectionOf,
  type Spans,
} from "../../rules/decisions/spans.js";
import type { Box } from "./box.js";
import type { Effort } from "./effort.js";
import type { CheckedRow } from "./table.js";

interface Cut {
  /** The positions on one side of it. */
  readonly side: Spans;
  /** The rows that it goes through, for each that it sets apart. Below 1 it is worth making. */
  readonly cost: number;
}

const STEPS_PER_EDGE = 4;

/** The box in two, cut so that few of the rows that touch it lie on both sides. */
export function cutBetweenRows(
  box: Box,
  rows: readonly CheckedRow[],
  effort: Effort,
): Box[] | undefined {
  let halves: Box[] | undefined;
  let leastCost = 1;
  for (const [axis, spans] of box.entries()) {
    const cells = rows.map((row) => intersectionOf(row.box[axis]!, spans));
    effort.spend(STEPS_PER_EDGE * cells.reduce((edges, cell) => edges + cell.length, 0));
    const scattered = cells.some((cell) => cell.length > 2);
    const cut = (scattered ? cutAroundLists(spans, cells, effort) : undefined) ?? cutAtEdge(cells);
    if (cut.cost >= leastCost) continue;
    leastCost = cut.cost;
    const sides = [intersectionOf(spans, cut.side), differenceOf(spans, cut.side)];
    halves = sides.map((side) => box.with(axis, side));
  }
  return halves;
}

/** The half makes the more even of two clean cuts the better. */
function costOf(crossed: number, oneSide: number, otherSide: number): number {
  return (crossed + 0.5) / Math.min(oneSide, otherSide);
}

/** For ranges: the best place at which one of them ends. */
function cutAtEdge(cells: readonly Spans[]): Cut {
  const starts = new Int32Array(cells.map((cell) => cell[0]!)).sort();
  const ends = new Int32Array(cells.map((cell) => cell.at(-1)!)).sort();
  let best: Cut = { side: [], cost: Infinity };
  let started = 0;
  for (let below = 1; below < cells.length; below++) {
    const edge = ends[below - 1]!;
    while (started < cells.length && starts[started]! < edge) started++;
    const cost = costOf(started - below, below, cells.length - started);
    if (cost < best.cost) best = { side: [0, edge], cost };
  }
  return best;
}

/** For lists of values, whose order means nothing: the first, and all that it is chained to. */
function cutAroundLists(spans: Spans, cells: readonly Spans[], effort: Effort): Cut | undefined {
  let unreached = differenceOf(spans, cells[0]!);
  let apart = cells;
  while (unreached.length > 0 && apart.length > 0) {
    const before = apart.length;
    apart = apart.filter((cell) => {
      effort.spend(cell.length + unreached.length);
      if (countShared(cell, unreached) === countShared(cell, cell)) return true;
      unreached = differenceOf(unreached, cell);
      return false;
    });
    if (apart.length === before) {
      return { side: unreached, cost: costOf(0, before, cells.length - before) };
    }
  }
  return undefined;
}
