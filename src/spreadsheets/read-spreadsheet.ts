import { setImmediate } from "node:timers/promises";
import type { Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";
import { requireZone } from "./cells/read-time.js";
import { openCsv } from "./csv/open-csv.js";
import type { SpreadsheetOptions } from "./options.js";
import { type RecordRow, readRecords } from "./read-records.js";
import type { HeadedRows, RowFault } from "./row.js";
import type { RecordSchema } from "./schema.js";

const ZIP = "504b0304";
/** The container of XLS files, and of XLSX files that have a password. */
const COMPOUND_FILE = "d0cf11e0";
const CHUNK_BYTES = 64 * 1024;

/**
 * Reads a whole CSV or XLSX file. The rows have their fields' types, but neither defaults nor
 * `ensure`s have been applied. Throws a `Refusal` if the file cannot be read at all.
 */
export async function readSpreadsheet(
  bytes: Uint8Array,
  record: RecordSchema,
  options: SpreadsheetOptions,
  limits: Limits,
): Promise<{ rows: RecordRow[]; faults: RowFault[] }> {
  const rows: RecordRow[] = [];
  const faults: RowFault[] = [];
  for await (const group of streamSpreadsheet(inChunks(bytes), record, options, limits)) {
    for (const row of group) {
      if ("fault" in row) faults.push(row);
      else rows.push(row);
    }
  }
  return { rows, faults };
}

/** The same, in groups as the file arrives, for a caller that need not hold it all. */
export async function* streamSpreadsheet(
  chunks: AsyncIterable<Uint8Array>,
  record: RecordSchema,
  options: SpreadsheetOptions,
  limits: Limits,
): AsyncGenerator<(RecordRow | RowFault)[]> {
  if (options.zone !== undefined) requireZone(options.zone);
  yield* readRecords(await open(chunks, record, options, limits), record, options);
}

async function open(
  chunks: AsyncIterable<Uint8Array>,
  record: RecordSchema,
  options: SpreadsheetOptions,
  limits: Limits,
): Promise<HeadedRows> {
  const { signature, all } = await peek(chunks);
  if (signature === COMPOUND_FILE) {
    const message = "This is an XLS file, or has a password. Save it as XLSX with no password.";
    throw new Refusal("BAD_USER_INPUT", message);
  }
  if (signature === ZIP) {
    const { openXlsx } = await import("./xlsx/open-xlsx.js");
    return openXlsx(all, record, options, limits);
  }
  if (options.sheet === undefined) return openCsv(all, record, options, limits);
  throw new Refusal("BAD_USER_INPUT", "--sheet is for XLSX files, and this is not one.");
}

/** A file is known by its first bytes, since standard input and uploads have no name to go by. */
async function peek(chunks: AsyncIterable<Uint8Array>) {
  const iterator = chunks[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (start.length < ZIP.length / 2) {
    const next = await iterator.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  async function* all() {
    yield start;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { signature: start.toString("hex", 0, ZIP.length / 2), all: all() };
}

/** Other work gets a turn between chunks, so that a large upload does not stall a server. */
export async function* inChunks(bytes: Uint8Array): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < bytes.length; start += CHUNK_BYTES) {
    yield bytes.subarray(start, start + CHUNK_BYTES);
    await setImmediate();
  }
}
