import type { TableRange } from "../../ir/definition.js";
import { describeLookUp } from "../../ir/reference-table.js";
import { fieldOf } from "../../values/fields.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { sizeOf } from "../../values/size-of.js";
import type { Fields, Value } from "../../values/value.js";
import type { LinkedProgram } from "../linked-program.js";
import type { LinkedTable } from "./link-table.js";
import { RowFaults } from "./row-faults.js";
import { TableIndex } from "./table-index.js";
import type { TableVersion } from "./table-version.js";

/** The pairs grow with the square of the rows, if a whole column is wrong. */
const MOST_PAIRS = 20_000_000;

/** Rows that have passed every check, and lack only a version's number. */
export type CheckedRows = Omit<TableVersion, "number">;

/** Takes the rows of one load, wherever they come from, and finds all that is wrong with them. */
export class RowChecker {
  readonly faults = new RowFaults();
  readonly table: LinkedTable;
  readonly linked: LinkedProgram;
  readonly #now: number;
  readonly #rows: Fields[] = [];
  readonly #numbers: number[] = [];
  #bytes = 0;

  constructor(linked: LinkedProgram, table: string, now: number) {
    this.table = linked.table(table);
    this.linked = linked;
    this.#now = now;
  }

  /** Refuses at once a list that is too long. */
  expect(rows: number): void {
    if (rows > this.linked.limits.tableRows) throw this.#tooLarge("tableRows", "rows");
  }

  /** `number` is that by which its user knows the row. Throws LIMIT_EXCEEDED for one too many. */
  add(number: number, input: unknown): void {
    let row;
    try {
      row = this.linked.decode(this.table.rowType, input, this.#now) as Fields;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return this.refuse(number, error.message);
    }
    this.#rows.push(row);
    this.#numbers.push(number);
    this.#bytes += sizeOf(row);
    this.#requireRoom();
  }

  /** For a row that could not even be read. */
  refuse(number: number, why: string): void {
    this.faults.add([number], () => why);
    this.#requireRoom();
  }

  /** Compares the rows with each other. Undefined if there are `faults`. */
  finish(): CheckedRows | undefined {
    const { definition, shape } = this.table;
    const index = new TableIndex(definition, this.#rows);
    for (const [row, range] of index.empty) {
      this.faults.add([this.#numbers[row]!], () => describeEmpty(this.#rows[row]!, range));
    }
    this.#findOverlaps(index);
    if (this.faults.count > 0) return undefined;
    return { shape, rows: this.#rows, indexes: new Map([[shape, index]]) };
  }

  /** As `finish`, but throws a `Refusal` that names every bad row. */
  finishOrRefuse(): CheckedRows {
    const checked = this.finish();
    if (checked) return checked;
    const { count } = this.faults;
    const summary = `${this.table.definition.name} was not loaded: ${count} of its rows ${count === 1 ? "is" : "are"} bad`;
    throw new Refusal("BAD_USER_INPUT", [summary, ...this.faults.lines()].join("\n  "), ["rows"]);
  }

  /** Every row that overlaps another is in one of the pairs that are told. */
  #findOverlaps(index: TableIndex): void {
    const told = new Uint8Array(this.#rows.length);
    let pairs = 0;
    this.faults.isPartial = !index.visitOverlaps((one, other) => {
      if (!told[one] || !told[other]) {
        told[one] = told[other] = 1;
        const [first, second] = [Math.min(one, other), Math.max(one, other)];
        const why = () =>
          `${describeLookUp(index.table, index.sharedLookUp(one, other))} finds both`;
        this.faults.add([this.#numbers[first]!, this.#numbers[second]!], why);
      }
      return ++pairs < MOST_PAIRS;
    });
  }

  #requireRoom(): void {
    this.expect(this.#rows.length + this.faults.count);
    if (this.#bytes > this.linked.limits.tableBytes) throw this.#tooLarge("tableBytes", "bytes");
  }

  #tooLarge(limit: "tableRows" | "tableBytes", unit: string): Refusal {
    const most = `${this.linked.limits[limit]} ${unit} (${limitName(limit)})`;
    return new Refusal("LIMIT_EXCEEDED", `a table may have at most ${most}`, ["rows"]);
  }
}

function describeEmpty(row: Fields, { from, to }: TableRange): string {
  const end = (field: string) =>
    `${field} (${String(fieldOf(row, field) as Exclude<Value, object>)})`;
  return `no value lies between ${end(from.field)} and ${end(to.field)}, so no look-up can find it`;
}
