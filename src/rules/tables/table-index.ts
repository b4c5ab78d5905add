import type { RangeBound, ReferenceTable, TableRange } from "../../ir/definition.js";
import { rangeTypeOf } from "../../ir/reference-table.js";
import { fieldOf } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";
import { type BoxNode, BoxTree, type PairVisitor } from "./box-tree.js";
import { KeyNumbers } from "./key-numbers.js";
import { PointSearch } from "./point-search.js";
import { type RangeAxis, rangeAxisOf } from "./range-axis.js";

/** A table's rows, ready for look-ups. Here a row is known by its place in `rows`, from 0. */
export class TableIndex {
  /** The rows that no look-up could find, each with a range of it that holds no value. */
  readonly empty = new Map<number, TableRange>();
  readonly #axes: readonly RangeAxis[];
  readonly #boxes: Float64Array;
  readonly #tree: BoxTree;
  readonly #keys: KeyNumbers;
  /** By the number of their key. */
  readonly #roots: readonly BoxNode[];
  readonly #search: PointSearch;
  readonly #point: Float64Array;

  constructor(
    readonly table: ReferenceTable,
    readonly rows: readonly Fields[],
  ) {
    const { ranges } = table;
    const column = ({ field }: RangeBound) => rows.map((row) => fieldOf(row, field));
    this.#axes = ranges.map((range) =>
      rangeAxisOf(rangeTypeOf(table, range), () => column(range.from).concat(column(range.to))),
    );
    this.#point = new Float64Array(ranges.length);
    this.#boxes = new Float64Array(2 * ranges.length * rows.length);
    this.#tree = new BoxTree(ranges.length, this.#boxes, rows.length);

    this.#keys = new KeyNumbers(table.key.length, rows.length);
    const groups: number[][] = [];
    rows.forEach((fields, row) => {
      this.#placeRanges(fields, row);
      if (this.empty.has(row)) return;
      (groups[this.#keys.add(this.#keyValues(fields))] ??= []).push(row);
    });
    this.#roots = groups.map((group) => this.#tree.add(group));
    this.#search = new PointSearch(this.#tree, this.#roots);
  }

  /** Takes the key's values and then one for each range. Gives the row, or -1. */
  find(values: readonly Value[]): number {
    const root = this.#keys.find(values);
    if (root === undefined || this.#roots.length === 0) return -1;
    const point = this.#point;
    for (let axis = 0, at = this.table.key.length; axis < point.length; axis++, at++) {
      point[axis] = this.#axes[axis]!.positionOf(values[at]!);
    }
    return this.#search.find(root, point);
  }

  /** Tells of each two rows that one look-up could both find, and says whether it got to the end. */
  visitOverlaps(visit: PairVisitor): boolean {
    return this.#roots.every((root) => this.#tree.visitOverlaps(root, visit));
  }

  /** The values of a look-up that finds both of two rows that overlap. */
  sharedLookUp(one: number, other: number): Value[] {
    const shared = this.#axes.map((axis, at) => {
      const ends = (side: number) =>
        [one, other].map((row) => this.#boxes[this.#at(row, at) + side]!);
      const [first, last] = [Math.max(...ends(0)), Math.min(...ends(1))];
      return axis.valueAt(first > axis.first ? first : last < axis.last ? last : 0);
    });
    return [...this.#keyValues(this.rows[one]!), ...shared];
  }

  #placeRanges(fields: Fields, row: number): void {
    this.table.ranges.forEach((range, at) => {
      const axis = this.#axes[at]!;
      const [from, to] = [fieldOf(fields, range.from.field), fieldOf(fields, range.to.field)];
      const first =
        from === null ? axis.first : axis.positionOf(from) + Number(!range.from.included);
      const last = to === null ? axis.last : axis.positionOf(to) - Number(!range.to.included);
      this.#boxes[this.#at(row, at)] = first;
      this.#boxes[this.#at(row, at) + 1] = last;
      if (!(first <= last)) this.empty.set(row, range);
    });
  }

  #at(row: number, axis: number): number {
    return 2 * (row * this.#axes.length + axis);
  }

  #keyValues(fields: Fields): Value[] {
    return this.table.key.map((name) => fieldOf(fields, name));
  }
}
