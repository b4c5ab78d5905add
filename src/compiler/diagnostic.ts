export interface Diagnostic {
  readonly severity: "ERROR" | "WARNING";
  /** Stable, such as `role-cannot-write`. */
  readonly code: string;
  readonly message: string;
  readonly path: string;
  /** Lines and columns count from 1, columns in UTF-16 units, as editors do. */
  readonly line: number;
  readonly column: number;
  /** Just past the last character. */
  readonly endLine: number;
  readonly endColumn: number;
  readonly hint: string | null;
}
