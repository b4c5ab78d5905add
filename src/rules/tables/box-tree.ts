/** The rows `order[start]` up to `order[end]`, which is left out. */
export interface BoxNode {
  readonly start: number;
  readonly end: number;
  readonly cut: Cut | undefined;
}

/** Each row lies below the plane, above it, or across it. */
interface Cut {
  readonly axis: number;
  /** The first position that counts as above. */
  readonly plane: number;
  readonly below: BoxNode;
  readonly across: BoxNode | undefined;
  readonly above: BoxNode;
}

/** Told of two rows that share a point. It gives false to end the search. */
export type PairVisitor = (one: number, other: number) => boolean;

const LEAF_ROWS = 4;

/**
 * Finds the rows that share a point. It is an interval tree that chooses an axis at each node. With
 * two ranges, that takes about the square of a logarithm for each row, however the rows lie.
 */
export class BoxTree {
  /** The numbers of a box: its first and its last position on each axis. */
  readonly #width: number;
  readonly #boxes: Float64Array;
  readonly #order: Int32Array;
  #added = 0;

  /** `boxes` has the box of each row, one after the other. */
  constructor(axes: number, boxes: Float64Array, rows: number) {
    this.#width = 2 * axes;
    this.#boxes = boxes;
    this.#order = new Int32Array(rows);
  }

  /** Makes a tree of some rows, none of whose ranges is empty. */
  add(rows: readonly number[]): BoxNode {
    this.#order.set(rows, this.#added);
    this.#added += rows.length;
    return this.#build(this.#added - rows.length, this.#added);
  }

  rowsOf({ start, end }: BoxNode): Int32Array {
    return this.#order.subarray(start, end);
  }

  boxOf(row: number): Float64Array {
    return this.#boxes.subarray(row * this.#width, (row + 1) * this.#width);
  }

  /** Tells of each pair once, and says whether it got to the end. */
  visitOverlaps({ start, end, cut }: BoxNode, visit: PairVisitor): boolean {
    const order = this.#order;
    if (!cut) {
      for (let at = start; at < end - 1; at++) {
        if (!this.#visitRows(order[at]!, at + 1, end, visit)) return false;
      }
      return true;
    }
    const { below, across, above } = cut;
    if (!this.visitOverlaps(below, visit) || !this.visitOverlaps(above, visit)) return false;
    if (!across) return true;
    const bounds = new Map<BoxNode, Float64Array>();
    const search = (row: number) => this.#visitMeeting(row, across, bounds, visit);
    return (
      this.visitOverlaps(across, visit) &&
      order.subarray(below.start, below.end).every(search) &&
      order.subarray(above.start, above.end).every(search)
    );
  }

  #build(start: number, end: number): BoxNode {
    const rows = this.#order.subarray(start, end);
    const best = rows.length > LEAF_ROWS ? this.#bestPlane(rows) : undefined;
    if (!best) return { start, end, cut: undefined };

    const { axis, plane } = best;
    const sides: [number[], number[], number[]] = [[], [], []];
    for (const row of rows) sides[this.#sideOf(row, axis, plane)].push(row);
    const [first, second] = [start + sides[0].length, end - sides[2].length];
    rows.set(sides[0].concat(sides[1], sides[2]));
    const below = this.#build(start, first);
    const across = first < second ? this.#build(first, second) : undefined;
    return { start, end, cut: { axis, plane, below, across, above: this.#build(second, end) } };
  }

  /** There is none only if all the rows begin at one point. */
  #bestPlane(rows: Int32Array): { axis: number; plane: number } | undefined {
    const starts = new Float64Array(rows.length);
    let best;
    let leastCost = Infinity;
    for (let axis = 0; 2 * axis < this.#width; axis++) {
      rows.forEach((row, at) => (starts[at] = this.#boxes[row * this.#width + 2 * axis]!));
      starts.sort();
      const plane = starts.subarray(rows.length >> 1).find((start) => start > starts[0]!);
      if (plane === undefined) continue;
      const sizes: [number, number, number] = [0, 0, 0];
      for (const row of rows) sizes[this.#sideOf(row, axis, plane)]++;
      // Every look-up pays for the rows across the plane.
      const cost = Math.max(...sizes) + sizes[1];
      if (cost < leastCost) [best, leastCost] = [{ axis, plane }, cost];
    }
    return best;
  }

  #sideOf(row: number, axis: number, plane: number): 0 | 1 | 2 {
    const at = row * this.#width + 2 * axis;
    return this.#boxes[at + 1]! < plane ? 0 : this.#boxes[at]! < plane ? 1 : 2;
  }

  /** Whether the row shares a point with the box that begins at `others[from]`. */
  #meets(row: number, others: Float64Array, from: number): boolean {
    const boxes = this.#boxes;
    for (let side = 0, at = row * this.#width; side < this.#width; side += 2, at += 2) {
      if (boxes[at]! > others[from + side + 1]! || boxes[at + 1]! < others[from + side]!) {
        return false;
      }
    }
    return true;
  }

  #visitRows(row: number, start: number, end: number, visit: PairVisitor): boolean {
    for (let at = start; at < end; at++) {
      const other = this.#order[at]!;
      if (this.#meets(row, this.#boxes, other * this.#width) && !visit(row, other)) return false;
    }
    return true;
  }

  #visitMeeting(
    row: number,
    node: BoxNode | undefined,
    bounds: Map<BoxNode, Float64Array>,
    visit: PairVisitor,
  ): boolean {
    if (!node) return true;
    if (!bounds.has(node)) bounds.set(node, this.#boundsOf(node));
    if (!this.#meets(row, bounds.get(node)!, 0)) return true;
    const { start, end, cut } = node;
    if (!cut) return this.#visitRows(row, start, end, visit);
    return (
      this.#visitMeeting(row, cut.below, bounds, visit) &&
      this.#visitMeeting(row, cut.across, bounds, visit) &&
      this.#visitMeeting(row, cut.above, bounds, visit)
    );
  }

  /** The smallest box around a node's rows. */
  #boundsOf({ start, end }: BoxNode): Float64Array {
    const bounds = new Float64Array(this.#width);
    for (let side = 0; side < this.#width; side++) {
      const outer = side % 2 === 0 ? Math.min : Math.max;
      let bound = outer();
      for (let at = start; at < end; at++) {
        bound = outer(bound, this.#boxes[this.#order[at]! * this.#width + side]!);
      }
      bounds[side] = bound;
    }
    return bounds;
  }
}
