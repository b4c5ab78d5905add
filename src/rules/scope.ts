import type { Query } from "../ir/expression.js";
import type { Value } from "../values/value.js";
import { NO_TABLES, type TableSource, type TableVersion } from "./tables/table-version.js";

/** What an expression can see. */
export interface Scope {
  /** Milliseconds since the epoch. */
  readonly now: number;
  /** Null if the name has no value here. */
  name(name: string): Value;
  fact(name: string): Value;
  query(ask: Query["ask"]): Value;
  /** Told of each decision that is evaluated, with the rows that fired, from 1. */
  decided(decision: string, rows: readonly number[]): void;
  /** Its newest version, if it has ever been loaded. */
  table(name: string): TableVersion | undefined;
  /** Told of each look-up, with the row that it found, from 1. */
  lookedUp(table: string, version: number, row: number | null): void;
}

/** For what sees only its own names and the time: a function, a decision, a type's `ensure`. */
export function pureScope(
  now: number,
  name: Scope["name"] = () => null,
  tables: TableSource = NO_TABLES,
): Scope {
  const table: Scope["table"] = (wanted) => tables.get(wanted);
  return { now, name, fact: nothing, query: nothing, decided: nothing, table, lookedUp: nothing };
}

function nothing(): null {
  return null;
}
