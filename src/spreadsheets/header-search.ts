import { Refusal } from "../values/refusal.js";
import { faultsOf, type Header, readHeader } from "./header.js";
import type { SheetRow } from "./row.js";
import type { RecordSchema } from "./schema.js";

/** How far down the header may be, below a title and notes. */
export const LAST_HEADER_ROW = 100;

interface Rows {
  readonly rows: readonly SheetRow[];
}

interface Candidate<Reading extends Rows> {
  readonly header: Header;
  readonly number: number;
  readonly reading: Reading;
}

/** Finds the row that names a record's fields best, in one or more readings of the same file. */
export class HeaderSearch<Reading extends Rows> {
  /** By row, the best reading of each that names a field. */
  readonly #candidates = new Map<number, Candidate<Reading>>();

  constructor(
    private readonly record: RecordSchema,
    private readonly skipped: readonly string[],
  ) {}

  /** Whether a row names every required field. */
  get isFound(): boolean {
    return this.#best()?.header.missing.length === 0;
  }

  consider(rows: readonly SheetRow[], reading: Reading): void {
    for (const row of rows) {
      const { number } = row;
      if (number > LAST_HEADER_ROW) break;
      if ("fault" in row) continue;
      const header = readHeader(row.cells, this.record.schema, this.skipped);
      if (header.named > 0 && isBetterCut(header, this.#candidates.get(number)?.header)) {
        this.#candidates.set(number, { header, number, reading });
      }
    }
  }

  /** Throws unless the best row is a header by which the file can be read. */
  conclude(): Candidate<Reading> {
    const { record } = this;
    const best = this.#best();
    if (!best) {
      const fields = Object.keys(record.schema.properties ?? {}).join(", ");
      throw new Refusal(
        "BAD_USER_INPUT",
        `There is no header: no row of the first ${LAST_HEADER_ROW} names a field of ` +
          `${record.name} (${fields}). For CSV or XLSX with no header, give --columns.`,
      );
    }
    const above = [...this.#candidates.values()].find((other) => hasRowAbove(other, best.number));
    if (above) {
      throw new Refusal(
        "BAD_USER_INPUT",
        `Rows ${above.number} and ${best.number} are different headers, and there are rows between ` +
          "them. Give each table a file of its own, or remove what is only a title.",
      );
    }
    const faults = faultsOf(best.header, record, "Rename it, or give --skip-column");
    if (faults.length === 0) return best;
    const lines = [`The header in row ${best.number} does not fit:`, ...faults];
    throw new Refusal("BAD_USER_INPUT", lines.join("\n  "));
  }

  #best(): Candidate<Reading> | undefined {
    return [...this.#candidates.values()].sort(
      (one, other) => compare(one.header, other.header) || one.number - other.number,
    )[0];
  }
}

/** Below zero if `one` fits the record better. */
function compare(one: Header, other: Header): number {
  return one.missing.length - other.missing.length || other.named - one.named;
}

/** Names are matched without their punctuation, so `bookingNo;;` names a field even when uncut. */
function isBetterCut(header: Header, than: Header | undefined): boolean {
  return !than || (compare(header, than) || than.columns.length - header.columns.length) < 0;
}

/** A title may name a field too, but has nothing below it that could be a record. */
function hasRowAbove({ header, number, reading }: Candidate<Rows>, end: number): boolean {
  const fits = (cell: string, index: number) => {
    const column = header.columns[index];
    return cell === "" || Boolean(column?.heading || column?.target);
  };
  return (
    header.missing.length === 0 &&
    reading.rows.some(
      (row) => row.number > number && row.number < end && "cells" in row && row.cells.every(fits),
    )
  );
}
