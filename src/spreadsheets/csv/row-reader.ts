import { type CsvError, Parser } from "csv-parse";
import { parse } from "csv-parse/sync";
import { limitName, type Limits } from "../../values/limits.js";
import type { SheetRow } from "../row.js";

const MISQUOTED = "a quote is out of place or never closed, and may hide the rows below";

/** Cuts bytes into rows at one delimiter. Rows with nothing in them are counted and left out. */
export class RowReader {
  /** Whether the rest of the input can no longer be told apart into rows. */
  isLost = false;
  count = 0;
  readonly #parser: Parser;
  readonly delimiter: string;
  readonly #maxBytes: number;
  #rows: SheetRow[] = [];

  constructor(delimiter: string, { requestBytes }: Limits) {
    this.delimiter = delimiter;
    this.#maxBytes = requestBytes;
    this.#parser = new Parser({
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      bom: true,
      trim: true,
      raw: true,
      relax_column_count: true,
      // People write 40" with no quotes around it.
      relax_quotes: true,
      max_record_size: requestBytes,
      on_record: (parsed) => {
        this.#add(parsed as unknown as { record: string[]; raw: string });
        return null;
      },
    });
    // An error also reaches the callback of the write that met it.
    this.#parser.on("error", () => {});
  }

  /** The rows that `chunk` completes. No chunk means that the input has ended. */
  async read(chunk: Uint8Array | undefined): Promise<SheetRow[]> {
    if (this.isLost) return [];
    const error = await new Promise((done: (error?: unknown) => void) =>
      chunk ? this.#parser.write(chunk, done) : this.#parser.end(done),
    );
    if (error) {
      this.isLost = true;
      const cause =
        (error as CsvError).code === "CSV_MAX_RECORD_SIZE"
          ? `the row is over ${this.#maxBytes} bytes (${limitName("requestBytes")})`
          : "a quote is out of place or never closed";
      this.#rows.push({ number: this.count + 1, fault: `${cause}; nothing below it was read` });
    }
    return this.#rows.splice(0);
  }

  #add({ record: cells, raw }: { record: string[]; raw: string }): void {
    const number = ++this.count;
    if (cells.every((cell) => cell.trim() === "")) return;
    // The parser gives a quote that opened a cell back if nothing closed it properly.
    const isSuspect = cells.some((cell) => cell.startsWith('"') && /[\r\n]/.test(cell));
    const isMisquoted = isSuspect && !this.#isStrictlyQuoted(raw);
    this.#rows.push(isMisquoted ? { number, fault: MISQUOTED } : { number, cells });
  }

  #isStrictlyQuoted(raw: string): boolean {
    try {
      parse(raw, { delimiter: this.delimiter, trim: true });
      return true;
    } catch {
      return false;
    }
  }
}
