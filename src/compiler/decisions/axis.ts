import type { Cell, CellTest } from "../../ir/definition.js";
import { columnOf } from "../../rules/decisions/column.js";
import { membersOf, unionOf, type Spans } from "../../rules/decisions/spans.js";
import { withoutNull, type Declarations } from "../../values/declarations.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { listing, rangeOf } from "./cell-of.js";
import { valuesBetween } from "./values-between.js";
import { valuesOf } from "./values-of.js";

/**
 * A column with only those segments that hold a value, numbered afresh as its positions. That is
 * what makes a proof exact: between 1 and 2 a `Decimal` has a position and an `Int` has none.
 */
export interface Axis {
  readonly size: number;
  /** For each row, the positions that its cell takes. */
  readonly cells: readonly Spans[];
  valuesIn(positions: Spans): Iterable<Value>;
  /** One of those values, for a finding to show. There must be a position. */
  exampleIn(positions: Spans): Value;
  /** The cell that takes just these positions. */
  cellOf(positions: Spans): Cell;
}

export function axisOf(type: Type, cells: readonly Cell[], declarations: Declarations): Axis {
  const column = columnOf(type, cells, declarations);
  const present = withoutNull(type);
  const hasRanges = cells.some((cell) => cell?.tests.some((test) => test.kind === "range"));

  function* valuesAt(segment: number): Generator<Value> {
    const above = segment >>> 1;
    if (segment === column.segmentCount - 1) {
      if (type.kind === "optional") yield null;
    } else if (segment % 2 === 1) {
      yield column.constants[above]!;
    } else if (hasRanges) {
      const [low, high] = [column.constants[above - 1], column.constants[above]];
      yield* valuesBetween(present, low, high, declarations);
    } else if (segment === 0) {
      // With no ranges, all the values that no cell names are alike, so one segment stands for them.
      for (const value of valuesOf(present, declarations)) {
        if (column.segmentOf(value) % 2 === 0) yield value;
      }
    }
  }

  const segments: number[] = [];
  const positionOfEdge = [0];
  for (let segment = 0; segment < column.segmentCount; segment++) {
    if (!valuesAt(segment).next().done) segments.push(segment);
    positionOfEdge.push(segments.length);
  }

  function toPositions(edges: Spans): Spans {
    return unionOf(
      Array.from({ length: edges.length / 2 }, (_, run) => [
        positionOfEdge[edges[2 * run]!]!,
        positionOfEdge[edges[2 * run + 1]!]!,
      ]),
    );
  }

  function valuesOfAll(positions: Iterable<number>): Value[] {
    return [...positions].flatMap((position) => [...valuesAt(segments[position]!)]);
  }

  function cellOf(positions: Spans): Cell {
    const taken = new Set(membersOf(positions));
    if (taken.size === segments.length) return null;
    if (!hasRanges) {
      const isEndless = present.kind !== "enum" && present.kind !== "Bool";
      if (!isEndless || segments[0] !== 0 || !taken.has(0)) return listing(valuesOfAll(taken));
      return listing(valuesOfAll([...segments.keys()].filter((other) => !taken.has(other))), true);
    }
    const ordered = segments.length - Number(type.kind === "optional");
    const tests: CellTest[] = [];
    for (let edge = 0; edge < positions.length && positions[edge]! < ordered; edge += 2) {
      const last = Math.min(positions[edge + 1]!, ordered) - 1;
      const test = rangeOf(segments[positions[edge]!]!, segments[last]!, column.constants);
      if (!test) return listing([null], true);
      tests.push(test);
    }
    if (taken.has(ordered)) tests.push({ kind: "value", value: null });
    return { not: false, tests };
  }

  return {
    cellOf,
    size: segments.length,
    cells: column.cells.map(toPositions),
    *valuesIn(positions) {
      for (const position of membersOf(positions)) yield* valuesAt(segments[position]!);
    },
    exampleIn(positions) {
      // A constant from the table reads better than a value made up beside it.
      const [first, second] = membersOf(positions);
      const segment = segments[first!]!;
      const next = second === undefined ? undefined : segments[second]!;
      const nextIsConstant = next !== undefined && next % 2 === 1 && next < column.segmentCount - 1;
      const [example] = valuesAt(segment % 2 === 0 && nextIsConstant ? next : segment);
      return example ?? null;
    },
  };
}
