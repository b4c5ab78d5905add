import type { Notation } from "./cells/notation.js";

/** What the user has said about their file. Each is also an option of the command line. */
export interface SpreadsheetOptions extends Notation {
  readonly skipColumn?: readonly string[];
  /** The field of each column, or `-` for none, in a file that has no header. */
  readonly columns?: readonly string[];
  /** Of a CSV file. */
  readonly encoding?: string;
  /** Of an XLSX file. */
  readonly sheet?: string;
}
