// The program of the thread that read-workbook.ts starts.
import { parentPort, workerData } from "node:worker_threads";
import Big from "big.js";
import { unzipSync, zipSync } from "fflate";
import { type Cell, type CellValue, readXlsx, type Sheet } from "hucre/xlsx";
import type { CellKind, CellRow } from "../row.js";

export interface Worksheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** Rows with nothing in them are left out. */
  readonly rows: CellRow[];
}

type ShownCell = readonly [text: string, kind?: CellKind];

/** A spreadsheet keeps so many digits. Any beyond are an artefact of binary fractions. */
const DIGITS = 15;
/** A duration is stored as a date, counted from the first day of the workbook's date system. */
const FIRST_DAY = { 1900: Date.UTC(1899, 11, 31), 1904: Date.UTC(1904, 0, 1) };
const DAY_MS = 24 * 60 * 60 * 1000;
/** The 1900 system counts a 29 February in 1900, which never was. */
const FALSE_LEAP_DAY = Date.UTC(1900, 2, 1);
/** The format of a number that is shown with leading zeros, such as a postal or an HS code. */
const PADDED = /^(0{2,})(?:\.(0+))?$/;
/** The format of a time that may pass 24 hours, such as `[h]:mm`. */
const ELAPSED = /\[(?:h+|m+|s+)\]/i;
/** Either of those in a style sheet. Format 46 is the built-in `[h]:mm:ss`. */
const TELLING_FORMAT = new RegExp(
  `formatCode="0{2,}(?:\\.0+)?"|numFmtId="46"|${ELAPSED.source}`,
  "i",
);
const EMPTY_CELL = /<(?:\w+:)?c\s[^<>]*(?:\/>|><\/(?:\w+:)?c>)/g;
const CELL_WITH_NO_ADDRESS = /<(?:\w+:)?c(?=[\s/>])(?![^<>]*\sr=)/;

async function readWorksheets(bytes: Uint8Array): Promise<Worksheet[]> {
  const { archive, readStyles } = prepare(bytes);
  const workbook = await readXlsx(archive, { readStyles });
  return workbook.sheets.map((sheet) => ({
    name: sheet.name,
    isHidden: Boolean(sheet.hidden || sheet.veryHidden),
    rows: rowsOf(sheet, FIRST_DAY[workbook.dateSystem ?? "1900"]),
  }));
}

/**
 * Cells that have only a colour or a border often reach to the edge of a sheet, and the library
 * would fill a grid up to there, so they are taken out. Styles take several times the work of
 * values, so they are read only if one changes what a cell says.
 */
function prepare(bytes: Uint8Array): { archive: Uint8Array; readStyles: boolean } {
  const parts = unzipSync(bytes);
  let readStyles = false;
  for (const [name, { buffer, byteOffset, length }] of Object.entries(parts)) {
    // Latin-1 carries any bytes through unchanged.
    const xml = () => Buffer.from(buffer, byteOffset, length).toString("latin1");
    if (name.endsWith("styles.xml")) readStyles ||= TELLING_FORMAT.test(xml());
    if (/worksheets\/[^/]+\.xml$/.test(name)) {
      parts[name] = Buffer.from(withoutEmptyCells(xml()), "latin1");
    }
  }
  return { archive: zipSync(parts, { level: 0 }), readStyles };
}

/** A cell with no address has its place from the cells before it, so then all must stay. */
function withoutEmptyCells(xml: string): string {
  return CELL_WITH_NO_ADDRESS.test(xml) ? xml : xml.replace(EMPTY_CELL, "");
}

function rowsOf({ rows: grid, cells: details, merges = [] }: Sheet, firstDay: number): CellRow[] {
  const shown = grid.map((values, row) =>
    values.map((value, column) => show(value, details?.get(`${row},${column}`), firstDay)),
  );
  // Cells merged downwards say the same of each row. Merged sideways, it is unclear what they say.
  for (const { startRow, endRow, startCol, endCol } of merges) {
    const first = shown[startRow]?.[startCol];
    if (!first?.[0]) continue;
    for (const cells of shown.slice(startRow, endRow + 1)) {
      cells.fill(["", "merged"], startCol, endCol + 1)[startCol] = first;
    }
  }
  return shown.flatMap((row, index) => {
    const cells = row.map(([text]) => text);
    if (cells.every((text) => text.trim() === "")) return [];
    const kinds: Record<number, CellKind> = {};
    for (const [column, [, kind]] of row.entries()) if (kind) kinds[column] = kind;
    return [{ number: index + 1, cells, kinds }];
  });
}

const EMPTY: ShownCell = [""];

function show(value: CellValue, detail: Cell | undefined, firstDay: number): ShownCell {
  if (detail?.type === "error") return [String(value), "error"];
  if (value === null) {
    return detail?.formula === undefined ? EMPTY : [`=${detail.formula}`, "uncalculated"];
  }
  const format = detail?.style?.numFmt ?? "";
  if (typeof value === "number") return showNumber(value, format);
  return value instanceof Date
    ? [showDate(value, format, firstDay), "date"]
    : [String(value).trim()];
}

function showNumber(value: number, format: string): ShownCell {
  if (Math.abs(value) >= 10 ** DIGITS) return [String(value), "rounded"];
  const text = new Big(value.toPrecision(DIGITS)).toFixed();
  const padding = PADDED.exec(format);
  if (!padding || value < 0) return [text, "number"];
  const [whole, fraction = ""] = text.split(".") as [string, string?];
  const places = fraction.padEnd(padding[2]?.length ?? 0, "0");
  return [whole.padStart(padding[1]!.length, "0") + (places && `.${places}`), "number"];
}

/** The library gives the workbook's local time as if it were UTC. */
function showDate(date: Date, format: string, firstDay: number): string {
  if (Number.isNaN(date.getTime())) return "#####";
  const [day, time] = date
    .toISOString()
    .replace(/(?:\.000)?Z$/, "")
    .split("T") as [string, string];
  const skipsLeapDay = firstDay < FALSE_LEAP_DAY && date.getTime() >= FALSE_LEAP_DAY;
  const elapsedMs = date.getTime() - firstDay + (skipsLeapDay ? DAY_MS : 0);
  // The library gives that day as the 28th, so neither can be trusted as a duration.
  const isDuration = elapsedMs < DAY_MS || (ELAPSED.test(format) && day !== "1900-02-28");
  if (elapsedMs >= 0 && isDuration) {
    return `${Math.floor(elapsedMs / 3_600_000)}${time.slice(2)}`;
  }
  return time === "00:00:00" ? day : `${day} ${time}`;
}

// One text crosses to the other thread much faster than many small values do.
parentPort!.postMessage(JSON.stringify(await readWorksheets(workerData as Uint8Array)));
