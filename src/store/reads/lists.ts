import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { rowAt } from "./rows.js";
import { allOf, select, type Bind, type Sql } from "./select.js";
import { LAYOUTS, seenColumns, seesRow, WITH_CASE, type Seen, type Table } from "./tables.js";
import { isScoped, type Viewer } from "./viewer.js";

/** Some of a table's rows across a tenant's cases, newest first unless it says otherwise. */
export interface List<Name extends Table> {
  readonly table: Name;
  /** The values that each of the table's facets may have. One that is absent may have any. */
  readonly among: Readonly<Record<string, readonly unknown[] | null | undefined>>;
  /** Of the row `r` and its case `c`. */
  readonly where?: readonly Sql[];
  /** The ids lie from the first of these to just before the second. */
  readonly ids?: readonly [number, number];
  /** A condition has an index of its own, which finds fewer rows than any facet would. */
  readonly isNarrow?: boolean;
  readonly oldestFirst?: boolean;
}

export interface Slice {
  readonly after: RowKey | null;
  readonly limit: number;
}

export function readList<Name extends Table>(
  client: Queryable,
  viewer: Viewer,
  list: List<Name>,
  slice: Slice,
): Promise<Seen<Name>[]> {
  const find = suitsFacets(viewer, list) ? keysByFacets : keysByPlanner;
  return select<Seen<Name>>(
    client,
    (bind) => `
      select ${seenColumns(list.table, viewer, bind)}
      from (${find(viewer, list, slice, bind)}) found, ${rowAt(list.table, viewer, bind, "found")}
      ${WITH_CASE} order by ${ordered(list, ["r.id", "r.case_id"])}`,
  );
}

export async function countList(
  client: Queryable,
  viewer: Viewer,
  list: List<Table>,
): Promise<number> {
  const [found] = await select<{ count: number }>(
    client,
    (bind) => `select count(*) ${fromMatching(viewer, list, bind)}`,
  );
  return found?.count ?? 0;
}

function fromMatching(viewer: Viewer, list: List<Table>, bind: Bind): string {
  const range = list.ids && `r.id >= ${bind(list.ids[0])} and r.id < ${bind(list.ids[1])}`;
  return `${fromSeen(viewer, list, bind)} and ${isAmong(list.among, "r", bind)} and ${range ?? "true"}`;
}

function fromSeen(viewer: Viewer, { table, where = [] }: List<Table>, bind: Bind): string {
  return `
    from waybill.${table} r ${WITH_CASE}
    where r.tenant = ${bind(viewer.tenant)} and ${seesRow(table, viewer, bind)}
      and ${allOf(where.map((condition) => condition(bind)))}`;
}

function keysByPlanner(viewer: Viewer, list: List<Table>, slice: Slice, bind: Bind): string {
  const { after, limit } = slice;
  const start =
    after && `(r.id, r.case_id) ${beyond(list)} (${bind(after.id)}, ${bind(after.caseId)})`;
  return `
    select r.id, r.case_id ${fromMatching(viewer, list, bind)} and ${start ?? "true"}
    order by ${ordered(list, ["r.id", "r.case_id"])} limit ${bind(limit)}`;
}

function suitsFacets(viewer: Viewer, list: List<Table>): boolean {
  const wanted = facetValues(viewer, list);
  const hasFacet = LAYOUTS[list.table].facets.some((facet) => wanted[facet]);
  return hasFacet && !list.isNarrow && !isScoped(viewer);
}

function facetValues({ readsAll, memberships }: Viewer, list: List<Table>): List<Table>["among"] {
  if (readsAll || !LAYOUTS[list.table].facets.includes("role")) return list.among;
  const roles = memberships.map(({ role }) => role);
  return { ...list.among, role: roles.filter((role) => list.among.role?.includes(role) ?? true) };
}

/**
 * One index serves every mix of a table's facets, since each further index would slow every step.
 * This skips through it to the combinations that occur, takes a page's worth of each that matches,
 * and merges them. The last facet is compared as a range, which leaves no other index able to give
 * the order: so the time depends neither on the table's size nor on its statistics.
 */
function keysByFacets(viewer: Viewer, list: List<Table>, slice: Slice, bind: Bind): string {
  const { table, oldestFirst } = list;
  const { facets } = LAYOUTS[table];
  const [names, last] = [facets.join(", "), facets.at(-1) ?? ""];
  const [tenant, limit] = [bind(viewer.tenant), bind(slice.limit)];
  const [from, to] = list.ids ?? [0, Number.MAX_SAFE_INTEGER];
  const { id, caseId } = slice.after ?? { id: oldestFirst ? from : to, caseId: 0 };
  const first = `select ${names} from waybill.${table} where tenant = ${tenant}`;
  return `
    with recursive combination as (
      (${first} order by ${names} limit 1)
      union all
      select next.* from combination f, lateral (
        ${first} and (${names}) > (${facets.map((facet) => `f.${facet}`).join(", ")})
        order by ${names} limit 1
      ) next
    )
    select r.* from combination f, lateral (
      select r.id, r.case_id ${fromSeen(viewer, list, bind)}
        and ${allOf(facets.slice(0, -1).map((facet) => `r.${facet} = f.${facet}`))}
        and r.${last} ${oldestFirst ? "<=" : ">="} f.${last}
        and (r.${last}, r.id, r.case_id) ${beyond(list)} (f.${last}, ${bind(id)}, ${bind(caseId)})
      order by ${ordered(list, [`r.${last}`, "r.id", "r.case_id"])} limit ${limit}
    ) r
    where ${isAmong(facetValues(viewer, list), "f", bind)}
      and r.id >= ${bind(from)} and r.id < ${bind(to)}
    order by ${ordered(list, ["r.id", "r.case_id"])} limit ${limit}`;
}

function isAmong(among: List<Table>["among"], row: string, bind: Bind): string {
  return allOf(
    Object.entries(among).flatMap(([column, values]) => {
      if (!values) return [];
      // Only with "=" does an index give its rows in order.
      return `${row}.${column} = ${values.length === 1 ? bind(values[0]) : `any(${bind(values)})`}`;
    }),
  );
}

function beyond({ oldestFirst }: List<Table>): string {
  return oldestFirst ? ">" : "<";
}

function ordered({ oldestFirst }: List<Table>, columns: readonly string[]): string {
  return columns.map((column) => `${column} ${oldestFirst ? "asc" : "desc"}`).join(", ");
}
