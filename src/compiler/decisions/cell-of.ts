import type { Cell, CellTest } from "../../ir/definition.js";
import type { Value } from "../../values/value.js";

/**
 * The tests for the segments from `first` to `last` of an ordered column, where an odd segment is
 * a constant and an even one lies between two. Undefined if that leaves no value out.
 */
export function rangeOf(
  first: number,
  last: number,
  constants: readonly Value[],
): CellTest | undefined {
  const [startsAtOne, endsAtOne] = [first % 2 === 1, last % 2 === 1];
  const low = constants[(first >>> 1) - (startsAtOne ? 0 : 1)];
  const high = constants[last >>> 1];
  if (first === last && startsAtOne) return { kind: "value", value: low! };
  if (low === undefined && high === undefined) return undefined;
  return {
    kind: "range",
    ...(low !== undefined && { from: { value: low, included: startsAtOne } }),
    ...(high !== undefined && { to: { value: high, included: endsAtOne } }),
  };
}

export function listing(values: Iterable<Value>, not = false): Cell {
  return { not, tests: Array.from(values, (value) => ({ kind: "value", value })) };
}
