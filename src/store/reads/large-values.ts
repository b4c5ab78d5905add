import type { Queryable } from "../database.js";
import { mostFactBytes, wholeFacts } from "../facts/fact-sql.js";
import type { RowKey } from "../global-id.js";
import { mostBytesOf } from "../stored-size.js";
import { type Bind, select, type Sql } from "./select.js";

/*
 * A count does not bound a read, since one row can hold megabytes. So the API first reads `small`:
 * rows past the statement's budget come without their JSON columns. It reads those again with
 * `readLargeRows`, which stops when it has enough.
 */

/** How much of a row's JSON columns a statement gives. */
export interface ValueSelection {
  /** If false, users' values are null: facts, inputs, results, outputs and payloads. */
  readonly withValues: boolean;
  readonly size: "any" | "small" | "large";
}

export const WHOLE_ROWS: ValueSelection = { withValues: true, size: "any" };

/** Set on a row of a `small` read whose JSON columns were left out. */
export interface MaybeCut {
  readonly isCut?: boolean;
}

const SMALL_READ_BYTES = 4 * 1024 * 1024;

/** The select list for the JSON columns of the row `source`. */
export function jsonColumns(
  source: string,
  names: readonly string[],
  reading: ValueSelection,
): string[] {
  const read = names.filter((name) => reading.withValues || name === "detail");
  const sizes = read
    .map((name) => (name === "facts" ? mostFactBytes(source) : mostBytesOf(`${source}.${name}`)))
    .join(" + ");
  const fits = `sum(${sizes}) over (rows unbounded preceding) <= ${SMALL_READ_BYTES}`;
  const mayCut = reading.size === "small" && read.length > 0;
  const columns = names.map((name) => {
    const column = name === "facts" ? wholeFacts(source) : `${source}.${name}`;
    if (!read.includes(name)) return `null as ${name}`;
    if (mayCut) return `case when ${fits} then ${column} end as ${name}`;
    return name === "detail" && reading.size === "large"
      ? shownDetail(column)
      : `${column} as ${name}`;
  });
  return mayCut ? [...columns, `not ${fits} as "isCut"`] : columns;
}

/** Leaves out the large parts of a task's detail, which only the kernel and handlers read. */
function shownDetail(column: string): string {
  return `(
    select json_object_agg(key, value) from json_each(${column})
    where key not in ('attached', 'skillInput')
  ) as detail`;
}

export interface LargeRead {
  readonly keys: readonly RowKey[];
  /** The read stops at the row that passes this. */
  readonly wanted: number;
  /** A row that passes this is not given at all. */
  readonly most: number;
}

/**
 * The rows of the first few keys, in order; null for one that is not found. `row` selects the row
 * whose key is `wanted.id` and `wanted.case_id`.
 */
export async function readLargeRows<Row>(
  client: Queryable,
  { keys, wanted, most }: LargeRead,
  row: Sql,
): Promise<(Row | null)[]> {
  const nextOf = (ids: readonly number[], bind: Bind) => `(${bind(ids)}::bigint[])[taken.n + 1]`;
  const [ids, caseIds] = [keys.map(({ id }) => id), keys.map(({ caseId }) => caseId)];
  const rows = await select<{ found: Row | null }>(
    client,
    (bind) => `
      with recursive taken (n, bytes, found) as (
        select 0, 0::bigint, null::text
        union all
        select taken.n + 1, taken.bytes + coalesce(octet_length(next.found), 0), next.found
        from taken, lateral (
          select (select to_json(seen)::text from (${row(bind)}) seen) as found
          from (select ${nextOf(ids, bind)} as id, ${nextOf(caseIds, bind)} as case_id) wanted
          offset 0
        ) next
        where taken.n < ${bind(keys.length)} and taken.bytes < ${bind(wanted)}
      )
      select found::json from taken where n > 0 and bytes <= ${bind(most)} order by n`,
  );
  return rows.map(({ found }) => found);
}
