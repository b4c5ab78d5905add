import type { Fields } from "../../values/value.js";
import { EvaluationError } from "../evaluation-error.js";
import type { Scope } from "../scope.js";
import type { TableIndex } from "./table-index.js";

/** The rows of a table as one load left them. They never change. */
export interface TableVersion {
  /** From 1, or `SAMPLE_VERSION`. */
  readonly number: number;
  /** The `LinkedTable.shape` against which the rows were checked. */
  readonly shape: string;
  readonly rows: readonly Fields[];
  /** A cache, by shape. Null where the rows cannot be read in that shape. */
  readonly indexes: Map<string, TableIndex | null>;
}

export const SAMPLE_VERSION = 0;

/** The newest version of each table. It has none of a table that has never been loaded. */
export type TableSource = Pick<ReadonlyMap<string, TableVersion>, "get">;

export const NO_TABLES: TableSource = new Map();

export function requireTable(scope: Scope, table: string): TableVersion {
  const version = scope.table(table);
  if (version) return version;
  throw new EvaluationError(
    `the table ${table} has never been loaded (\`waybill table load ${table} FILE\`)`,
  );
}
