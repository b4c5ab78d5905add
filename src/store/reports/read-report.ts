import type { Id, Time } from "../../kernel/rows.js";
import type { Value } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { type Bind, select } from "../reads/select.js";
import type { Viewer } from "../reads/viewer.js";
import { type ReportFilter, withCounted } from "./counted.js";

export type Dimension = "NAME" | "STEP" | "OUTCOME";

/** Beside the filter's fact, what the rows of a report differ in. */
export interface Breakdown {
  readonly by: readonly Dimension[];
  /** When each begins, in order. None is after the filter's `from`, if there are any. */
  readonly periods: readonly Time[];
}

/** What the report is not broken down by is null. */
export interface ReportRow {
  readonly name: string | null;
  readonly step: string | null;
  readonly outcome: string | null;
  readonly version: number | null;
  /** One that has this version of the decision. */
  readonly releaseNumber: number | null;
  readonly period: Time | null;
  readonly group: Value;
  readonly count: number;
  readonly overdue: number;
  readonly meanMs: number | null;
  readonly p50Ms: number | null;
  readonly p95Ms: number | null;
  readonly maxMs: number | null;
}

/**
 * One statement, and so one snapshot. Each group gathers its times and sorts them alone, since
 * `percentile_disc` beside `group by` would first sort all the entries by their names.
 */
export function readReport(
  client: Queryable,
  viewer: Viewer,
  filter: ReportFilter,
  { by, periods }: Breakdown,
  limit: number,
): Promise<ReportRow[]> {
  const isTimed = filter.of !== "OUTCOMES" && filter.of !== "DECISIONS";
  const hasVersions = filter.of === "DECISIONS" && by.includes("OUTCOME");
  return select<ReportRow>(client, (bind) => {
    const starts = `${bind(periods)}::bigint[]`;
    const keys: [name: string, type: string, value: string | false][] = [
      ["name", "text", by.includes("NAME") && "name"],
      ["step", "text", by.includes("STEP") && "step"],
      ["outcome", "text", by.includes("OUTCOME") && "outcome"],
      ["fact", "text", filter.groupBy !== undefined && "fact"],
      ["version", "integer", hasVersions && "version"],
      ["place", "integer", periods.length > 0 && `width_bucket(ended_at, ${starts})`],
    ];
    // PostgreSQL 15 would hash and compare even a constant, for each entry.
    const grouping = keys.flatMap(([, , value]) => value || []);
    return `${withCounted(viewer, filter, bind)}
      select name, step, outcome, version, release as "releaseNumber", (${starts})[place] as period,
        fact::jsonb as "group", count, overdue, mean as "meanMs", longest as "maxMs",
        quantiles[1] as "p50Ms", quantiles[2] as "p95Ms"
      from (
        select ${keys.map(([name, type, value]) => `${value || `null::${type}`} as ${name}`).join()},
          ${hasVersions ? "max(release)" : "null::integer"} as release,
          count(*), count(*) filter (where overdue) as overdue,
          ${
            isTimed
              ? "avg(ms)::float8 as mean, max(ms) as longest, array_agg(ms) as times"
              : "null::float8 as mean, null::bigint as longest, null::bigint[] as times"
          }
        from counted group by ${grouping.join() || "()"} having count(*) > 0 limit ${bind(limit)}
      ) groups, lateral (
        select percentile_disc(array[0.5, 0.95]) within group (order by ms) as quantiles
        from (select unnest(times) as ms) timed
      ) sorted
      order by place, name, step, version desc, ${hasVersions ? "nullif(outcome, 'NONE')::integer" : "outcome"},
        count desc, fact`;
  });
}

/** With a `group`, only the cases whose fact has that value. */
export interface CasesBehind extends ReportFilter {
  readonly group?: Value | undefined;
}

function casesBehind(viewer: Viewer, filter: CasesBehind, bind: Bind): string {
  const { group } = filter;
  const isInGroup =
    group === undefined
      ? "true"
      : `coalesce(fact, 'null') = ${bind(JSON.stringify(group))}::jsonb::text`;
  return `${withCounted(viewer, filter, bind)} select distinct case_id from counted where ${isInGroup}`;
}

/** The newest first. */
export async function findCasesBehind(
  client: Queryable,
  viewer: Viewer,
  filter: CasesBehind,
  { before, limit }: { before: Id; limit: number },
): Promise<Id[]> {
  const rows = await select<{ id: Id }>(
    client,
    (bind) => `
      select case_id as id from (${casesBehind(viewer, filter, bind)} offset 0) behind
      where case_id < ${bind(before)} order by case_id desc limit ${bind(limit)}`,
  );
  return rows.map(({ id }) => id);
}

export async function countCasesBehind(client: Queryable, viewer: Viewer, filter: CasesBehind) {
  const [found] = await select<{ count: number }>(
    client,
    (bind) => `select count(*) from (${casesBehind(viewer, filter, bind)}) behind`,
  );
  return found!.count;
}
