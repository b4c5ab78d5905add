import { SCALAR_SCHEMAS } from "../values/json-schema.js";
import { BEYOND_ASCII, quote } from "../values/text.js";
import type { Fields, Value } from "../values/value.js";
import { readEscaped } from "./cells/escaped-cell.js";
import { type Notation, Unreadable } from "./cells/notation.js";
import { readCell } from "./cells/read-cell.js";
import { type Header, isTarget, letterOf, type Target } from "./header.js";
import { laterHeaders } from "./later-header.js";
import type { SpreadsheetOptions } from "./options.js";
import type { CellRow, HeadedRows, SheetRow, RowFault } from "./row.js";
import type { RecordSchema } from "./schema.js";

const TOTAL = /^(?:(?:grand |sub-?)?totals?|sum|tổng(?: cộng)?|[合总]计):?$/i;

export interface RecordRow {
  readonly number: number;
  /** A field whose cell is empty is absent. */
  readonly value: Fields;
  /** The value with its codes as they were spelt, where that may differ. */
  readonly asSpelt?: Fields;
}

/** Gives each row below the header as a record, or says why it is none. */
export async function* readRecords(
  { header, number: headerRow, groups }: HeadedRows,
  { schema, takesEscapes }: RecordSchema,
  options: SpreadsheetOptions,
): AsyncGenerator<(RecordRow | RowFault)[]> {
  const asHeader = laterHeaders(header, schema, options.skipColumn ?? []);
  const isCode = header.columns.map(
    ({ target }) =>
      isTarget(target) && target.schema.description === SCALAR_SCHEMAS.Code.description,
  );
  let hasEnded = false;

  function toRecord(row: SheetRow): RecordRow | RowFault | [] {
    if (hasEnded) return [];
    if ("fault" in row) return row;
    const { number, cells } = row;
    const later = asHeader(cells);
    if (later === "repeat") return [];
    if (later === "different") {
      hasEnded = true;
      const first = headerRow === undefined ? "--columns" : `the one in row ${headerRow}`;
      return {
        number,
        fault: `it is a header that differs from ${first}; nothing below it was read`,
      };
    }
    const fault = faultOfShape(cells, header);
    if (fault) return { number, fault };
    const { value, faults } = readRow(row, header, options, takesEscapes);
    if (faults.length > 0) return { number, fault: faults.join("; ") };
    if (!cells.some((cell, index) => isCode[index] && BEYOND_ASCII.test(cell)))
      return { number, value };
    return {
      number,
      value,
      asSpelt: readRow(row, header, options, takesEscapes, codeAsSpelt).value,
    };
  }

  for await (const rows of groups) {
    yield rows.flatMap(toRecord);
    if (hasEnded) return;
  }
}

/** What stands below a table can pass for a row of it, and would begin a case called TOTAL. */
export function faultOfShape(cells: readonly string[], { columns }: Header): string | undefined {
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
  { cells, kinds }: CellRow,
  { columns }: Header,
  notation: Notation,
  takesEscapes: boolean | undefined,
  spellCode?: typeof codeAsSpelt,
) {
  const root: Parts = new Map();
  const faults: string[] = [];
  for (const [index, cell] of cells.entries()) {
    const { target, heading } = columns[index] ?? {};
    const kind = kinds?.[index];
    const isEmpty = cell.trim() === "" && !(kind === "merged" && isTarget(target));
    if (target === "skipped" || isEmpty) continue;
    try {
      if (!isTarget(target)) throw new Unreadable("has no heading above it");
      let value = takesEscapes ? readEscaped(cell) : undefined;
      if (value === undefined) value = readCell(cell, kind, target.schema, notation, spellCode);
      place(root, target.path, value);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      const column = `column ${letterOf(index)}${heading ? ` (${heading})` : ""}`;
      faults.push(`${column}: ${quote(cell)} ${error.message}`);
    }
  }
  return { value: assemble(root) as Fields, faults };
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
