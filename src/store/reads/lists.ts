import { rankOf } from "../../kernel/state/ready-tasks.js";
import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { seesFewCases } from "./few-cases.js";
import { WHOLE_ROWS } from "./large-values.js";
import { rowAt } from "./rows.js";
import { allOf, select, type Bind } from "./select.js";
import { LAYOUTS, seenColumns, seesRow, WITH_CASE, type Seen, type Table } from "./tables.js";
import { seesCase, type Viewer } from "./viewer.js";

/** Some of a table's rows across a tenant's cases, newest first unless it says otherwise. */
export interface List<Name extends Table> {
  readonly table: Name;
  /** The values that each of the table's facets may have. One that is absent may have any. */
  readonly among: Readonly<Record<string, readonly unknown[] | null | undefined>>;
  /** The values that a facet may not have. */
  readonly except?: { readonly facet: string; readonly values: readonly unknown[] } | undefined;
  /** Of the row `r` and, in a list that `isNarrow`, its case `c`. */
  readonly where?: readonly RowCondition[];
  /** The ids lie from the first of these to just before the second. */
  readonly ids?: readonly [number, number];
  /** A condition has an index of its own, which finds fewer rows than any facet would. */
  readonly isNarrow?: boolean;
  readonly oldestFirst?: boolean;
  /** For tasks, with `oldestFirst`: that holds only among those of one priority. */
  readonly byPriority?: boolean;
  /** For tasks, with `oldestFirst`: the open ones by due time, after the priority if that counts. */
  readonly byDue?: boolean;
}

export type RowCondition = (bind: Bind, viewer: Viewer) => string;

export interface Slice {
  readonly after: RankedKey | null;
  readonly limit: number;
}

export interface RankedKey extends RowKey {
  /** What `ranksOf` gave for the row. One that is absent is 0. */
  readonly ranks?: readonly number[];
}

export async function readList<Name extends Table>(
  client: Queryable,
  viewer: Viewer,
  list: List<Name>,
  slice: Slice,
  reading = WHOLE_ROWS,
): Promise<Seen<Name>[]> {
  const usual = await chooseKeyQuery(client, viewer, list);
  const find = list.byPriority && !list.byDue ? withRankedKeys(usual) : usual;
  const order = [...rankColumns(list), "r.id", "r.case_id"];
  return select<Seen<Name>>(
    client,
    (bind) => `
      select ${seenColumns(list.table, viewer, bind, reading)}
      from (${find(viewer, list, slice, bind)}) found, ${rowAt(list.table, viewer, bind, "found")}
      ${WITH_CASE} order by ${ordered(list, order)}`,
  );
}

export async function countList(
  client: Queryable,
  viewer: Viewer,
  list: List<Table>,
): Promise<number> {
  const [found] = await select<{ count: number }>(
    client,
    (bind) => `
      select count(*) from waybill.${list.table} r ${WITH_CASE}
      where ${matches(viewer, list, bind)} and ${seesRow(list.table, viewer, bind)}`,
  );
  return found?.count ?? 0;
}

/** The SQL of the keys of a slice's rows. */
type KeyQuery = (viewer: Viewer, list: List<Table>, slice: Slice, bind: Bind) => string;

async function chooseKeyQuery(
  client: Queryable,
  viewer: Viewer,
  list: List<Table>,
): Promise<KeyQuery> {
  // Every row of a role that has no scope is seen, so its own index passes over nothing.
  const isByRole =
    LAYOUTS[list.table].seenBy !== "members of the case" &&
    viewer.memberships.every(({ scope }) => !scope);
  if (!isByRole && (await seesFewCases(client, viewer))) return keysByCases;
  const wanted = facetValues(viewer, list);
  const hasFacet = LAYOUTS[list.table].facets.some(
    (facet) => wanted[facet] || facet === list.except?.facet,
  );
  return hasFacet && !list.isNarrow && !list.byDue ? keysByFacets : keysByPlanner;
}

/** Most tasks have no priority, and are found as in any list. The others have an index to themselves. */
function withRankedKeys(usual: KeyQuery): KeyQuery {
  return (viewer, list, { after, limit }, bind) => {
    const rank = after ? (after.ranks?.[0] ?? 0) : -Infinity;
    const plain = {
      ...list,
      byPriority: false,
      where: [...(list.where ?? []), () => "r.rank = 0"],
    };
    const slice = { after: rank === 0 ? after : null, limit: rank > 0 ? 0 : limit };
    const start = after && [rank, after.id, after.caseId].map((value) => bind(value)).join(", ");
    return `
      select id, case_id, 0 as rank from (${usual(viewer, plain, slice, bind)}) plain
      union all (
        select r.id, r.case_id, r.rank from waybill.tasks r ${WITH_CASE}
        where ${matches(viewer, list, bind)} and ${isSeen(viewer, list, bind)} and r.rank <> 0
          and ${start ? `(r.rank, r.id, r.case_id) > (${start})` : "true"}
        order by r.rank, r.id, r.case_id limit ${bind(limit)}
      )
      order by rank, id, case_id limit ${bind(limit)}`;
  };
}

const NEVER_DUE = Number.MAX_SAFE_INTEGER;

/** What a list of tasks is ordered by, before their age. */
export function ranksOf({ byPriority, byDue }: List<"tasks">, task: Seen<"tasks">): number[] {
  return [
    ...(byPriority ? [rankOf(task)] : []),
    ...(byDue ? [task.detail.dueAt ?? NEVER_DUE] : []),
  ];
}

/** The same of a row `r`, in the words of the index `tasks_inbox`. */
function rankColumns({ byPriority, byDue }: List<Table>): string[] {
  const due = `coalesce((r.detail ->> 'dueAt')::float8, ${NEVER_DUE})`;
  return [...(byPriority ? ["r.rank"] : []), ...(byDue ? [due] : [])];
}

/** Visits each case that the viewer sees. The `offset`s keep the planner to that. */
function keysByCases(viewer: Viewer, list: List<Table>, slice: Slice, bind: Bind): string {
  const tenant = bind(viewer.tenant);
  return `
    select r.id, r.case_id from (
      select * from waybill.cases c where c.tenant = ${tenant} and ${seesCase(viewer, bind)} offset 0
    ) c, lateral (
      select * from waybill.${list.table} where tenant = ${tenant} and case_id = c.id offset 0
    ) r
    where ${matches(viewer, list, bind)} and ${seesRow(list.table, viewer, bind)}
      ${sliced(list, slice, bind)}`;
}

function keysByPlanner(viewer: Viewer, list: List<Table>, slice: Slice, bind: Bind): string {
  return `
    select r.id, r.case_id from waybill.${list.table} r ${WITH_CASE}
    where ${matches(viewer, list, bind)} and ${isSeen(viewer, list, bind)}
      ${sliced(list, slice, bind)}`;
}

function sliced(list: List<Table>, { after, limit }: Slice, bind: Bind): string {
  const ranks = rankColumns(list);
  const columns = [...ranks, "r.id", "r.case_id"];
  const place = after && [...ranks.map((_, at) => after.ranks?.[at] ?? 0), after.id, after.caseId];
  const start =
    place && `(${columns.join()}) ${beyond(list)} (${place.map((it) => bind(it)).join()})`;
  return `and ${start ?? "true"} order by ${ordered(list, columns)} limit ${bind(limit)}`;
}

function matches(viewer: Viewer, list: List<Table>, bind: Bind): string {
  const range = list.ids && `r.id >= ${bind(list.ids[0])} and r.id < ${bind(list.ids[1])}`;
  const among = hasFacets(viewer, list, "r", bind);
  return `${meetsConditions(viewer, list, bind)} and ${among} and ${range ?? "true"}`;
}

function meetsConditions(viewer: Viewer, { where = [] }: List<Table>, bind: Bind): string {
  return `r.tenant = ${bind(viewer.tenant)} and ${allOf(where.map((condition) => condition(bind, viewer)))}`;
}

/** Asked of each row in turn. Given a join, the planner may read and sort all of a role's rows. */
function isSeen(viewer: Viewer, { table }: List<Table>, bind: Bind): string {
  const sees = seesRow(table, viewer, bind);
  if (viewer.readsAll || LAYOUTS[table].seenBy === "nobody") return sees;
  return `(select ${sees} from waybill.cases c where c.tenant = r.tenant and c.id = r.case_id)`;
}

function facetValues({ readsAll, memberships }: Viewer, list: List<Table>): List<Table>["among"] {
  if (readsAll || LAYOUTS[list.table].seenBy !== "members of its role") return list.among;
  const roles = [...new Set(memberships.map(({ role }) => role))];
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
      select r.id, r.case_id from waybill.${table} r
      where ${meetsConditions(viewer, list, bind)} and ${isSeen(viewer, list, bind)}
        and ${allOf(facets.slice(0, -1).map((facet) => `r.${facet} = f.${facet}`))}
        and r.${last} ${oldestFirst ? "<=" : ">="} f.${last}
        and (r.${last}, r.id, r.case_id) ${beyond(list)} (f.${last}, ${bind(id)}, ${bind(caseId)})
      order by ${ordered(list, [`r.${last}`, "r.id", "r.case_id"])} limit ${limit}
    ) r
    where ${hasFacets(viewer, list, "f", bind)}
      and r.id >= ${bind(from)} and r.id < ${bind(to)}
    order by ${ordered(list, ["r.id", "r.case_id"])} limit ${limit}`;
}

function hasFacets(viewer: Viewer, list: List<Table>, row: string, bind: Bind): string {
  const { except } = list;
  const among = isAmong(facetValues(viewer, list), row, bind);
  return except ? `${among} and ${row}.${except.facet} <> all(${bind(except.values)})` : among;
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
