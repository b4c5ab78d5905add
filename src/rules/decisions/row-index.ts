import type { Decision } from "../../ir/definition.js";
import type { Declarations } from "../../values/declarations.js";
import type { Value } from "../../values/value.js";
import { columnOf, type SegmentedColumn } from "./column.js";

/** An index grows with the square of its rows, so a long table has one for each block of them. */
const BLOCK_ROWS = 2048;

/** The rows that take the arguments, from 0 and in order. It stops once it has `wanted` of them. */
export type RowIndex = (args: readonly Value[], wanted: number) => number[];

/** Each segment of a column has a bit for each row. A row matches if all its columns' bits are set. */
export function indexRows(decision: Decision, declarations: Declarations): RowIndex {
  const blocks = Array.from(
    { length: Math.ceil(decision.rows.length / BLOCK_ROWS) },
    (_, block) => {
      const firstRow = block * BLOCK_ROWS;
      const rows = decision.rows.slice(firstRow, firstRow + BLOCK_ROWS);
      const words = Math.ceil(rows.length / 32);
      const columns = decision.parameters.map((parameter, position) => {
        const cells = rows.map((row) => row.cells[position] ?? null);
        const column = columnOf(parameter.type, cells, declarations);
        return { segmentOf: column.segmentOf, bits: bitsOf(column, words) };
      });
      return { firstRow, columns, matching: new Int32Array(words) };
    },
  );

  return (args, wanted) => {
    const found: number[] = [];
    for (const { firstRow, columns, matching } of blocks) {
      const words = matching.length;
      matching.fill(-1);
      columns.forEach(({ segmentOf, bits }, position) => {
        const offset = segmentOf(args[position] ?? null) * words;
        for (let word = 0; word < words; word++) matching[word]! &= bits[offset + word]!;
      });
      for (let word = 0; word < words; word++) {
        for (let rest = matching[word]!; rest !== 0; rest &= rest - 1) {
          const row = firstRow + 32 * word + 31 - Math.clz32(rest & -rest);
          // A table with no columns has nothing to clear the bits beyond its last row.
          if (row >= decision.rows.length || found.push(row) === wanted) return found;
        }
      }
    }
    return found;
  };
}

/** Marks where each row starts and stops matching, then carries the marks through the segments. */
function bitsOf(column: SegmentedColumn, words: number): Int32Array {
  const bits = new Int32Array((column.segmentCount + 1) * words);
  column.cells.forEach((edges, row) => {
    for (const edge of edges) bits[edge * words + (row >>> 5)]! ^= 1 << (row & 31);
  });
  for (let index = words; index < bits.length; index++) bits[index]! ^= bits[index - words]!;
  return bits;
}
