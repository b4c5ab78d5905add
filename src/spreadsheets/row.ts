import type { Header } from "./header.js";

/** What a workbook knows of a cell beyond its text. A CSV file knows nothing. */
export type CellKind = "number" | "date" | "error" | "rounded" | "uncalculated" | "merged";

/** Numbered from 1 as in a spreadsheet, where a cell of several lines is still in one row. */
export type SheetRow = CellRow | RowFault;

export interface CellRow {
  readonly number: number;
  readonly cells: string[];
  readonly kinds?: Readonly<Record<number, CellKind>>;
}

export interface RowFault {
  readonly number: number;
  readonly fault: string;
}

/** A file whose columns are known. */
export interface HeadedRows {
  readonly header: Header;
  /** The rows below the header, in groups as they are read. */
  readonly groups: AsyncIterable<SheetRow[]> | Iterable<SheetRow[]>;
  /** The header's row, unless the user named the columns. */
  readonly number?: number;
}
