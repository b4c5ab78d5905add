import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { type LargeRead, readLargeRows, WHOLE_ROWS } from "./large-values.js";
import { byOrdinal, select, type Bind } from "./select.js";
import { seenColumns, seesRow, WITH_CASE, type Seen, type Table } from "./tables.js";
import type { Viewer } from "./viewer.js";

/** The rows with these keys, in their order; null for one that the viewer does not see. */
export async function readRows<Name extends Table>(
  client: Queryable,
  viewer: Viewer,
  table: Name,
  keys: readonly RowKey[],
  reading = WHOLE_ROWS,
): Promise<(Seen<Name> | null)[]> {
  const rows = await select<Seen<Name> & { ordinal: number }>(
    client,
    (bind) => `
      select ${seenColumns(table, viewer, bind, reading)}, wanted.ordinal
      from ${keyed(keys, bind)}, ${rowAt(table, viewer, bind, "wanted")} ${WITH_CASE}
      where ${seesRow(table, viewer, bind)}`,
  );
  return byOrdinal(keys, rows).map(([row]) => row ?? null);
}

/** The same for rows that may be large: only the first few are given. */
export function readLargeSeen<Name extends Table>(
  client: Queryable,
  viewer: Viewer,
  table: Name,
  read: LargeRead,
  withValues: boolean,
): Promise<(Seen<Name> | null)[]> {
  return readLargeRows(
    client,
    read,
    (bind) => `
      select ${seenColumns(table, viewer, bind, { withValues, size: "large" })}
      from ${rowAt(table, viewer, bind, "wanted")} ${WITH_CASE}
      where ${seesRow(table, viewer, bind)}`,
  );
}

/** The column by which each table's rows name their parent. */
const PARENTS = { processes: "case_id", workflows: "process_id", tasks: "workflow_id" };

export type ChildTable = keyof typeof PARENTS;

export interface ChildPage extends RowKey {
  /** The id of the child after which it begins; 0 for the first page. */
  readonly after: Id;
  readonly limit: number;
}

/** Each parent's children, oldest first. It gives no more than `most` rows in all. */
export async function readChildren<Name extends ChildTable>(
  client: Queryable,
  viewer: Viewer,
  table: Name,
  pages: readonly ChildPage[],
  most: number,
  reading = WHOLE_ROWS,
): Promise<Seen<Name>[][]> {
  const rows = await select<Seen<Name> & { ordinal: number }>(client, (bind) => {
    const afters = bind(pages.map(({ after }) => after));
    const limits = bind(pages.map(({ limit }) => limit));
    return `
      select ${seenColumns(table, viewer, bind, reading)}, wanted.ordinal
      from ${keyed(pages, bind)}, lateral (
        select id, case_id from (${childrenOf(table, viewer, bind)}) child
        where id > (${afters}::bigint[])[wanted.ordinal]
        order by id limit (${limits}::integer[])[wanted.ordinal]
      ) child, ${rowAt(table, viewer, bind, "child")} ${WITH_CASE}
      limit ${bind(most)}`;
  });
  return byOrdinal(pages, rows).map((children) => children.sort((one, other) => one.id - other.id));
}

export async function countChildren(
  client: Queryable,
  viewer: Viewer,
  table: ChildTable,
  parents: readonly RowKey[],
): Promise<number[]> {
  const rows = await select<{ count: number }>(
    client,
    (bind) => `
      select (select count(*) from (${childrenOf(table, viewer, bind)}) child)
      from ${keyed(parents, bind)} order by wanted.ordinal`,
  );
  return rows.map(({ count }) => count);
}

function keyed(keys: readonly RowKey[], bind: Bind): string {
  const [caseIds, ids] = [bind(keys.map(({ caseId }) => caseId)), bind(keys.map(({ id }) => id))];
  return `unnest(${caseIds}::bigint[], ${ids}::bigint[]) with ordinality wanted (case_id, id, ordinal)`;
}

/** The row `r` whose key is in `source`. The `limit` keeps this a lookup, whatever the statistics. */
export function rowAt(table: Table, viewer: Viewer, bind: Bind, source: string): string {
  const named = `tenant = ${bind(viewer.tenant)} and id = ${source}.id`;
  return `lateral (
    select * from waybill.${table} where ${named} and case_id + 0 = ${source}.case_id
    limit 1
  ) r`;
}

/** The `offset` keeps the planner from walking the tenant's rows in order of id to find them. */
function childrenOf(table: ChildTable, viewer: Viewer, bind: Bind): string {
  return `
    select r.id, r.case_id from waybill.${table} r ${WITH_CASE}
    where r.tenant = ${bind(viewer.tenant)} and r.case_id = wanted.case_id
      and r.${PARENTS[table]} = wanted.id and ${seesRow(table, viewer, bind)}
    offset 0`;
}
