import { countShared, intersectionOf, type Spans } from "../../rules/decisions/spans.js";

/** A set of inputs: for each axis, some of its positions. Each row of a table is one. */
export type Box = readonly Spans[];

export function isEmpty(box: Box): boolean {
  return box.some((spans) => spans.length === 0);
}

export function meet(left: Box, right: Box): boolean {
  for (let axis = 0; axis < left.length; axis++) {
    if (countShared(left[axis]!, right[axis]!) === 0) return false;
  }
  return true;
}

export function commonPart(left: Box, right: Box): Box {
  return left.map((spans, axis) => intersectionOf(spans, right[axis]!));
}

/** What it costs to compare the box with another, in the steps of `Effort`. */
export function weightOf(box: Box): number {
  return box.reduce((edges, spans) => edges + spans.length, 2) / 2;
}
