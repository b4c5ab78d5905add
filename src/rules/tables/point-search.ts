import type { BoxNode, BoxTree } from "./box-tree.js";

const LEAF = -1;

/**
 * Finds the row whose ranges hold a point. A look-up's time goes on reading memory, so each tree is
 * laid out here as one run of numbers:
 * - a cut is its axis, its plane, and where its parts across (or 0) and above begin, and then the part below;
 * - a leaf is `LEAF` and where it ends, and then each row with its box.
 */
export class PointSearch {
  readonly #cells: Float64Array;
  readonly #starts: Int32Array;

  constructor(tree: BoxTree, roots: readonly BoxNode[]) {
    const cells: number[] = [];
    function lay(node: BoxNode): number {
      const [start, { cut }] = [cells.length, node];
      if (cut) {
        cells.push(cut.axis, cut.plane, 0, 0);
        lay(cut.below);
        cells[start + 3] = lay(cut.above);
        if (cut.across) cells[start + 2] = lay(cut.across);
      } else {
        cells.push(LEAF, 0);
        for (const row of tree.rowsOf(node)) cells.push(row, ...tree.boxOf(row));
        cells[start + 1] = cells.length;
      }
      return start;
    }
    this.#starts = Int32Array.from(roots, lay);
    this.#cells = Float64Array.from(cells);
  }

  /** The row, or -1. `root` is the place of a tree among the roots. */
  find(root: number, point: Float64Array): number {
    return this.#findFrom(this.#starts[root]!, point);
  }

  #findFrom(start: number, point: Float64Array): number {
    const cells = this.#cells;
    let at = start;
    for (let axis = cells[at]! | 0; axis !== LEAF; axis = cells[at]! | 0) {
      const across = cells[at + 2]! | 0;
      const row = across > 0 ? this.#findFrom(across, point) : -1;
      if (row >= 0) return row;
      at = point[axis]! < cells[at + 1]! ? at + 4 : cells[at + 3]! | 0;
    }
    const end = cells[at + 1]!;
    for (at += 2; at < end; at += 1 + 2 * point.length) {
      if (holds(cells, at + 1, point)) return cells[at]! | 0;
    }
    return -1;
  }
}

function holds(cells: Float64Array, box: number, point: Float64Array): boolean {
  for (let axis = 0, at = box; axis < point.length; axis++, at += 2) {
    if (!(cells[at]! <= point[axis]! && point[axis]! <= cells[at + 1]!)) return false;
  }
  return true;
}
