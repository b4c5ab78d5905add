import { SetupError } from "../../../app/setup-error.js";
import type { Limits } from "../../../values/limits.js";
import { faultsOf, type Header, readHeader } from "./header.js";
import { type Row, RowReader } from "./rows.js";
import type { MessageType } from "./schema.js";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the header may be, below a title and notes. */
const LAST_HEADER_ROW = 100;

export interface Table {
  readonly header: Header;
  /** The header's row. */
  readonly number: number;
  readonly reader: RowReader;
  /** Those below the header that have been read already. */
  readonly rows: Row[];
}

/**
 * Reads with every delimiter at once until one of them finds the header, which is known by the
 * fields that it names. So nothing is guessed from how often a sign occurs.
 */
export async function findTable(
  nextChunk: () => Promise<Buffer | undefined>,
  message: MessageType,
  skipped: readonly string[],
  limits: Limits,
): Promise<Table> {
  const readers = new Set(DELIMITERS.map((delimiter) => new RowReader(delimiter, limits)));
  /** By row, the best reading of each that names a field. */
  const candidates = new Map<number, Table>();
  let best: Table | undefined;
  while (readers.size > 0 && best?.header.missing.length !== 0) {
    const chunk = await nextChunk();
    for (const reader of readers) {
      const rows = await reader.read(chunk);
      for (const [index, row] of rows.entries()) {
        if (row.number > LAST_HEADER_ROW) break;
        if ("fault" in row) continue;
        const header = readHeader(row.cells, message.schema, skipped);
        if (header.named > 0 && isBetterCut(header, candidates.get(row.number)?.header)) {
          const { number } = row;
          candidates.set(number, { header, number, reader, rows: rows.slice(index + 1) });
        }
      }
      if (!chunk || reader.isLost || reader.count >= LAST_HEADER_ROW) readers.delete(reader);
    }
    [best] = [...candidates.values()].sort(
      (one, other) => compare(one.header, other.header) || one.number - other.number,
    );
  }

  if (!best) {
    const fields = Object.keys(message.schema.properties ?? {}).join(", ");
    throw new SetupError(
      `There is no header: no row of the first ${LAST_HEADER_ROW} names a field of ` +
        `${message.name} (${fields}). The file must be CSV in UTF-8.`,
    );
  }
  const above = [...candidates.values()].find((table) => hasRowAbove(table, best.number));
  if (above) {
    throw new SetupError(
      `Rows ${above.number} and ${best.number} are different headers, and there are rows between ` +
        "them. Give each table a file of its own, or remove what is only a title.",
    );
  }
  const faults = faultsOf(best.header, message);
  if (faults.length === 0) return best;
  throw new SetupError([`The header in row ${best.number} does not fit:`, ...faults].join("\n  "));
}

/** Below zero if `one` fits the message better. */
function compare(one: Header, other: Header): number {
  return one.missing.length - other.missing.length || other.named - one.named;
}

/** Names are matched without their punctuation, so `bookingNo;;` names a field even when uncut. */
function isBetterCut(header: Header, than: Header | undefined): boolean {
  return !than || (compare(header, than) || than.columns.length - header.columns.length) < 0;
}

/** A title may name a field too, but has nothing below it that could be published. */
function hasRowAbove({ header, rows }: Table, end: number): boolean {
  const fits = (cell: string, index: number) => {
    const column = header.columns[index];
    return cell === "" || Boolean(column?.heading || column?.target);
  };
  return (
    header.missing.length === 0 &&
    rows.some((row) => row.number < end && "cells" in row && row.cells.every(fits))
  );
}
