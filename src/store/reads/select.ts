import type { QueryResultRow } from "pg";
import type { Queryable } from "../database.js";

/** Adds a parameter to the statement, and gives its placeholder. */
export type Bind = (value: unknown) => string;

/** A piece of a statement. Values reach it only through `bind`. */
export type Sql = (bind: Bind) => string;

/** Unprepared, so that each read is planned for its own values. */
export async function select<Row extends QueryResultRow>(
  client: Queryable,
  statement: Sql,
): Promise<Row[]> {
  const values: unknown[] = [];
  const text = statement((value) => `$${values.push(value)}`);
  return (await client.query<Row>(text, values)).rows;
}

export function anyOf(conditions: readonly string[]): string {
  return `(${conditions.map((condition) => `(${condition})`).join(" or ") || "false"})`;
}

export function allOf(conditions: readonly string[]): string {
  return `(${conditions.map((condition) => `(${condition})`).join(" and ") || "true"})`;
}

/** Sorts the rows of a batch by the key that each answers, which `with ordinality` has numbered. */
export function byOrdinal<Row extends { ordinal: number }>(
  keys: readonly unknown[],
  rows: readonly Row[],
): Row[][] {
  const groups = keys.map((): Row[] => []);
  for (const row of rows) groups[row.ordinal - 1]?.push(row);
  return groups;
}
