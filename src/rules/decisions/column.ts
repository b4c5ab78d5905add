import type { Cell, CellTest } from "../../ir/definition.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { comparisonOf, type Comparison } from "../../values/compare.js";
import { isShaped, withoutNull, type Declarations } from "../../values/declarations.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { keyOf } from "../membership.js";
import { complementOf, unionOf, type Spans } from "./spans.js";

/**
 * A parameter's values, cut into segments that no cell tells apart. With the cells' constants in
 * order, segment `2i + 1` is constant `i` itself, segment `2i` is what lies just below it, and the
 * last two are what lies above them all, and null. Evaluation and proofs both read cells this way.
 */
export interface SegmentedColumn {
  readonly constants: readonly Value[];
  readonly segmentCount: number;
  /** For each row, the segments that its cell takes. */
  readonly cells: readonly Spans[];
  readonly segmentOf: (value: Value) => number;
}

export function columnOf(
  type: Type,
  cells: readonly Cell[],
  declarations: Declarations,
): SegmentedColumn {
  const compare = orderOf(withoutNull(type), declarations);
  const mentioned = cells.flatMap((cell) => cell?.tests.flatMap(constantsOf) ?? []);
  const distinct = new Map(mentioned.map((value) => [keyOf(value), value]));
  distinct.delete(null);
  const constants = [...distinct.values()].sort(compare);
  const nullSegment = 2 * constants.length + 1;
  const segmentCount = nullSegment + 1;
  const exact = new Map(constants.map((value, index) => [keyOf(value), 2 * index + 1]));
  exact.set(null, nullSegment);

  function segmentOf(value: Value): number {
    const segment = exact.get(keyOf(value));
    if (segment !== undefined) return segment;
    let low = 0;
    let high = constants.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compare(constants[middle]!, value) < 0) low = middle + 1;
      else high = middle;
    }
    return 2 * low;
  }

  function runOf(test: CellTest): [number, number] {
    if (test.kind === "value") return [segmentOf(test.value), segmentOf(test.value) + 1];
    const { from, to } = test;
    return [
      from ? segmentOf(from.value) + (from.included ? 0 : 1) : 0,
      to ? segmentOf(to.value) + (to.included ? 1 : 0) : nullSegment,
    ];
  }

  function spansOf(cell: Cell): Spans {
    if (cell === null) return [0, segmentCount];
    const listed = unionOf(cell.tests.map(runOf));
    return cell.not ? complementOf(listed, segmentCount) : listed;
  }

  return { constants, segmentCount, cells: cells.map(spansOf), segmentOf };
}

function constantsOf(test: CellTest): Value[] {
  if (test.kind === "value") return [test.value];
  return [test.from?.value ?? null, test.to?.value ?? null];
}

function orderOf(type: Type, declarations: Declarations): Comparison {
  if (type.kind === "enum") {
    const ranks = ranksOf(declarations.members(type.name));
    return (left, right) => ranks(left) - ranks(right);
  }
  const compare = comparisonOf(type.kind);
  if (type.kind !== "list" && !isShaped(type)) return compare;
  // These are only ever tested for equality, so any order will do.
  return (left, right) => compare(canonicalJson(left), canonicalJson(right));
}

/** A member's place in its enum. Null, and a member of a later release, come after them all. */
export function ranksOf(members: readonly string[]): (member: Value) => number {
  const ranks = new Map<Value, number>(members.map((member, index) => [member, index]));
  return (member) => ranks.get(member) ?? members.length;
}
