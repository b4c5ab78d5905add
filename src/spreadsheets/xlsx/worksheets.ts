// The program of the thread that read-workbook.ts starts.
import { parentPort, workerData } from "node:worker_threads";
import Big from "big.js";
import { strFromU8, unzipSync } from "fflate";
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
/** A duration is stored as a date in the first days of the workbook's date system. */
const FIRST_DAY = { 1900: Date.UTC(1899, 11, 31), 1904: Date.UTC(1904, 0, 1) };
const LONGEST_DURATION_MS = 59 * 24 * 60 * 60 * 1000;
/** The format of a number that is shown with leading zeros, such as a postal code. */
const PADDED = /^0{2,}$/;

async function readWorksheets(bytes: Uint8Array): Promise<Worksheet[]> {
  const workbook = await readXlsx(bytes, { readStyles: hasPaddedNumbers(bytes) });
  return workbook.sheets.map((sheet) => ({
    name: sheet.name,
    isHidden: Boolean(sheet.hidden || sheet.veryHidden),
    rows: rowsOf(sheet, FIRST_DAY[workbook.dateSystem ?? "1900"]),
  }));
}

/** Styles take several times the work of values, and only this one changes what a cell says. */
function hasPaddedNumbers(bytes: Uint8Array): boolean {
  const parts = unzipSync(bytes, { filter: ({ name }) => name.endsWith("styles.xml") });
  return Object.values(parts).some((part) => /formatCode="0{2,}"/.test(strFromU8(part)));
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
  if (typeof value === "number") return showNumber(value, detail?.style?.numFmt);
  return value instanceof Date ? [showDate(value, firstDay), "date"] : [String(value).trim()];
}

function showNumber(value: number, format = ""): ShownCell {
  if (Math.abs(value) >= 10 ** DIGITS) return [String(value), "rounded"];
  const text = new Big(value.toPrecision(DIGITS)).toFixed();
  const isPadded = PADDED.test(format) && /^\d+$/.test(text);
  return [isPadded ? text.padStart(format.length, "0") : text, "number"];
}

/** The library gives the workbook's local time as if it were UTC. */
function showDate(date: Date, firstDay: number): string {
  if (Number.isNaN(date.getTime())) return "#####";
  const [day, time] = date
    .toISOString()
    .replace(/(?:\.000)?Z$/, "")
    .split("T") as [string, string];
  const elapsedMs = date.getTime() - firstDay;
  if (elapsedMs >= 0 && elapsedMs < LONGEST_DURATION_MS) {
    return `${Math.floor(elapsedMs / 3_600_000)}${time.slice(2)}`;
  }
  return time === "00:00:00" ? day : `${day} ${time}`;
}

// One text crosses to the other thread much faster than many small values do.
parentPort!.postMessage(JSON.stringify(await readWorksheets(workerData as Uint8Array)));
