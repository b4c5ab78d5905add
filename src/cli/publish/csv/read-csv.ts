import { canonicalJson } from "../../../values/canonical-json.js";
import type { Limits } from "../../../values/limits.js";
import { BEYOND_ASCII, quote } from "../../../values/text.js";
import type { Value } from "../../../values/value.js";
import type { Entry, IdSource } from "../entry.js";
import { findTable } from "./find-table.js";
import { type Header, isTarget, letterOf, type Target } from "./header.js";
import { laterHeaders } from "./later-header.js";
import { type Notation, Unreadable } from "./notation.js";
import { readCell } from "./read-cell.js";
import { requireZone } from "./read-time.js";
import type { Row } from "./rows.js";
import type { MessageType } from "./schema.js";

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|tổng(?: cộng)?|[合总]计):?$/i;

export interface CsvOptions extends Notation {
  party?: string;
  readonly skipColumn?: readonly string[];
}

/** The entries of a CSV file of one message's payloads, in groups as they arrive. */
export async function* readCsv(
  chunks: AsyncIterable<Buffer>,
  message: MessageType,
  options: CsvOptions,
  deriveId: IdSource,
  limits: Limits,
): AsyncGenerator<Entry[]> {
  if (options.zone !== undefined) requireZone(options.zone);
  const iterator = chunks[Symbol.asyncIterator]();
  let hasEnded = false;
  async function nextChunk(): Promise<Buffer | undefined> {
    const next = await iterator.next();
    hasEnded = next.done === true;
    return next.done ? undefined : next.value;
  }
  const { skipColumn = [] } = options;
  const { header, number, reader, rows } = await findTable(nextChunk, message, skipColumn, limits);
  const party = options.party === undefined ? "" : `"party":${JSON.stringify(options.party)},`;
  const asHeader = laterHeaders(header, message.schema, skipColumn);
  let hasTableEnded = false;

  const contentOf = (payload: Value) =>
    `${party}"message":${JSON.stringify(message.name)},"payload":${canonicalJson(payload)}`;

  function toEntries(row: Row): Entry[] {
    if (hasTableEnded) return [];
    const line = row.number;
    if ("fault" in row) return [{ line, fault: row.fault }];
    const later = asHeader(row.cells);
    if (later === "repeat") return [];
    if (later === "different") {
      hasTableEnded = true;
      const cause = `it is a header that differs from the one in row ${number}`;
      return [{ line, fault: `${cause}; nothing below it was read` }];
    }
    const fault = faultOfShape(row.cells, header);
    if (fault) return [{ line, fault }];
    const { payload, faults } = readRow(row.cells, header, options);
    if (faults.length > 0) return [{ line, fault: faults.join("; ") }];
    // From what the row means, so that saving the file in another way gives the same id.
    const content = contentOf(payload);
    const asSpelt = row.cells.some((cell) => BEYOND_ASCII.test(cell))
      ? contentOf(readRow(row.cells, header, options, codeAsSpelt).payload)
      : content;
    const json = `{${content},${deriveId(content, asSpelt)}}`;
    return [{ line, message: message.name, payload, json, hasDerivedId: true }];
  }

  yield rows.flatMap(toEntries);
  while (!hasEnded && !hasTableEnded && !reader.isLost) {
    yield (await reader.read(await nextChunk())).flatMap(toEntries);
  }
}

/** What stands below a table can pass for a row of it, and would begin a case called TOTAL. */
function faultOfShape(cells: readonly string[], { columns }: Header): string | undefined {
  if (cells.length === 1 && columns.length > 1) {
    return `${quote(cells[0]!)} is one cell, where the header has ${columns.length}`;
  }
  const [label = "", ...figures] = cells.filter((cell) => cell !== "");
  if (!TOTAL.test(label) || figures.some((cell) => /\p{L}/u.test(cell))) return undefined;
  return `it looks like a row of totals; if it is not, write its ${label} as ="${label}"`;
}

/** With its invisible marks and compatibility forms. */
function codeAsSpelt(text: string): string {
  return text.replace(/[\p{White_Space}\u200B\uFEFF]+/gu, "").toUpperCase();
}

function readRow(
  cells: readonly string[],
  { columns }: Header,
  notation: Notation,
  spellCode?: typeof codeAsSpelt,
) {
  const root: Parts = new Map();
  const faults: string[] = [];
  for (const [index, cell] of cells.entries()) {
    const { target, heading } = columns[index] ?? {};
    if (target === "skipped" || cell.trim() === "") continue;
    try {
      if (!isTarget(target)) throw new Unreadable("has no heading above it");
      place(root, target.path, readCell(cell, target.schema, notation, spellCode));
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const column = `column ${letterOf(index)}${heading ? ` (${heading})` : ""}`;
      faults.push(`${column}: ${quote(cell)} ${error.message}`);
    }
  }
  return { payload: assemble(root), faults };
}

/** A record or a list that is being put together from several columns. */
type Parts = Map<string | number, Parts | Value>;

function place(root: Parts, path: Target["path"], value: Value): void {
  let parts = root;
  for (const step of path.slice(0, -1)) {
    if (!parts.has(step)) parts.set(step, new Map());
    parts = parts.get(step) as Parts;
  }
  parts.set(path.at(-1)!, value);
}

/** Items keep the order of their numbers, so these may start at 0 or 1, and have gaps. */
function assemble(parts: Parts | Value): Value {
  if (!(parts instanceof Map)) return parts;
  const entries = [...parts].map(([step, part]) => [step, assemble(part)] as const);
  if (typeof entries[0]?.[0] !== "number") return Object.fromEntries(entries);
  return entries.sort(([left], [right]) => Number(left) - Number(right)).map(([, item]) => item);
}
