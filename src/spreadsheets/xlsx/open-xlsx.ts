import { setImmediate } from "node:timers/promises";
import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { quote } from "../../values/text.js";
import { HeaderSearch } from "../header-search.js";
import { matchName } from "../match-name.js";
import { namedColumns, wrongWidth } from "../named-columns.js";
import type { SpreadsheetOptions } from "../options.js";
import type { CellRow, HeadedRows } from "../row.js";
import type { RecordSchema } from "../schema.js";
import { readWorkbook } from "./read-workbook.js";
import type { Worksheet } from "./worksheets.js";

const GROUP_ROWS = 2000;

/** With no `--sheet`, the sheet is the only visible one that has the record's columns. */
export async function openXlsx(
  chunks: AsyncIterable<Uint8Array>,
  record: RecordSchema,
  { columns, skipColumn = [], sheet: name }: SpreadsheetOptions,
  limits: Limits,
): Promise<HeadedRows> {
  const named = columns && namedColumns(columns, record);
  const all = await readWorkbook(chunks, limits);
  const sheets =
    name === undefined
      ? all.filter(({ isHidden, rows }) => !isHidden && rows.length > 0)
      : [sheetNamed(name, all)];

  if (named) {
    if (sheets.length > 1) throw severalSheets(sheets, "have rows");
    const rows = sheets[0]?.rows ?? [];
    const isTooWide = ({ cells }: CellRow) => cells.slice(named.columns.length).some(Boolean);
    if (rows.length > 0 && rows.every(isTooWide)) throw wrongWidth(rows[0]!.cells.length, named);
    return { header: named, groups: inGroups(rows) };
  }

  const searchIn = (sheet: Worksheet | undefined) => {
    const search = new HeaderSearch<Worksheet>(record, skipColumn);
    if (sheet) search.consider(sheet.rows, sheet);
    return search;
  };
  const fitting = sheets.filter((sheet) => searchIn(sheet).isFound);
  if (fitting.length > 1) throw severalSheets(fitting, `have the columns of ${record.name}`);
  if (fitting.length === 0 && sheets.length > 1) {
    throw severalSheets(sheets, `each lack a column of ${record.name}`);
  }
  const { header, number, reading } = searchIn(fitting[0] ?? sheets[0]).conclude();
  return { header, number, groups: inGroups(reading.rows.filter((row) => row.number > number)) };
}

function sheetNamed(name: string, sheets: readonly Worksheet[]): Worksheet {
  const names = sheets.map((sheet) => sheet.name);
  const match = matchName(name, names);
  if (match !== undefined) return sheets[names.indexOf(match)]!;
  const message = `There is no sheet ${quote(name)}. The file has ${listed(sheets)}.`;
  throw new Refusal("BAD_USER_INPUT", message);
}

function severalSheets(sheets: readonly Worksheet[], what: string): Refusal {
  const message = `The sheets ${listed(sheets)} ${what}. Choose one with --sheet NAME.`;
  return new Refusal("BAD_USER_INPUT", message);
}

function listed(sheets: readonly Worksheet[]): string {
  return sheets.map(({ name }) => quote(name)).join(", ");
}

async function* inGroups(rows: CellRow[]): AsyncGenerator<CellRow[]> {
  for (let start = 0; start < rows.length; start += GROUP_ROWS) {
    yield rows.slice(start, start + GROUP_ROWS);
    await setImmediate();
  }
}
