import { ROUTER_CASE } from "../../kernel/messages/address.js";
import type { Id, Time } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { ID_LEAD_MS } from "./filters.js";
import { select, type Bind } from "./select.js";
import { seesRow, WITH_CASE, type Table } from "./tables.js";
import type { Viewer } from "./viewer.js";

/* Totals are counted when they are asked for, so that keeping them costs a step nothing. */

export interface ProcessCount {
  readonly process: string;
  readonly state: string;
  readonly count: number;
}

export function countProcesses(
  client: Queryable,
  viewer: Viewer,
  routers: readonly string[],
): Promise<ProcessCount[]> {
  return select<ProcessCount>(
    client,
    (bind) => `
      select r.process, r.state, count(*) ${fromSeen("processes", viewer, bind)}
        and r.process <> all(${bind(routers)})
      group by r.state, r.process order by r.process, r.state`,
  );
}

export interface Periods {
  readonly from: Time;
  readonly lengthMs: number;
  readonly count: number;
}

export interface Happenings {
  /** From 0. */
  readonly period: number;
  /** `STARTED`, or the state in which they ended. */
  readonly what: string;
  readonly count: number;
}

export function countHappenings(
  client: Queryable,
  viewer: Viewer,
  routers: readonly string[],
  { from, lengthMs, count }: Periods,
): Promise<Happenings[]> {
  return select<Happenings>(client, (bind) => {
    const [start, end] = [`${bind(from)}::bigint`, `${bind(from + lengthMs * count)}::bigint`];
    const counted = (time: string, what: string, also: string) => `
      select (${time} - ${start}) / ${bind(lengthMs)}::bigint as period, ${what} as what, count(*)
      ${fromSeen("processes", viewer, bind)} and r.process <> all(${bind(routers)})
        and ${time} >= ${start} and ${time} < ${end} and ${also}
      group by 1, 2`;
    // An id is its row's time in microseconds, or a little later, so the primary key finds these.
    const byId = `r.id >= ${start} * 1000 and r.id < (${end} + ${ID_LEAD_MS}) * 1000`;
    return `${counted("r.started_at", "'STARTED'::text", byId)}
      union all ${counted("r.ended_at", "r.state", "not r.live")}`;
  });
}

export interface StepCount {
  readonly step: string;
  readonly state: string;
  readonly count: number;
}

const OPEN = ["PLANNED", "RUNNING", "WAITING_INPUT", "WAITING_REVIEW", "RETRY_WAIT"];
const STATE_OR_HELD = "case when r.held then 'HELD' else r.state end";

/** The open and held tasks of a workflow, over all of its instances. */
export function countOpenSteps(
  client: Queryable,
  viewer: Viewer,
  workflow: string,
): Promise<StepCount[]> {
  return select<StepCount>(
    client,
    (bind) => `
      select r.step, ${STATE_OR_HELD} as state, count(*) ${fromSeen("tasks", viewer, bind)}
        and (r.state = any(${bind(OPEN)}) or r.held) and r.detail ->> 'workflow' = ${bind(workflow)}
      group by 1, 2`,
  );
}

/** The live workflows of a process, over all of its instances. */
export function countLiveWorkflows(
  client: Queryable,
  viewer: Viewer,
  process: string,
): Promise<StepCount[]> {
  return select<StepCount>(
    client,
    (bind) => `
      select 'workflow ' || r.workflow as step, r.state, count(*)
      ${fromSeen("workflows", viewer, bind)} and r.live and (r.case_id, r.process_id) in (
        select case_id, id from waybill.processes
        where tenant = ${bind(viewer.tenant)} and process = ${bind(process)} and live
      )
      group by 1, 2`,
  );
}

/** A `send` succeeds once it is queued, so until it is sent it counts in its delivery's state. */
const UNSENT = `case when r.kind = 'SEND' and r.state = 'SUCCEEDED' then (
  select nullif(d.state, 'SENT') from waybill.deliveries d
  where d.tenant = r.tenant and d.case_id = r.case_id and d.id = (r.detail ->> 'deliveryId')::bigint
) end`;

/** All the tasks of one workflow instance. */
export function countSteps(
  client: Queryable,
  viewer: Viewer,
  { caseId, id }: RowKey,
): Promise<StepCount[]> {
  return select<StepCount>(
    client,
    (bind) => `
      select r.step, coalesce(${UNSENT}, ${STATE_OR_HELD}) as state, count(*)
      ${fromSeen("tasks", viewer, bind)} and r.case_id = ${bind(caseId)} and r.workflow_id = ${bind(id)}
      group by 1, 2`,
  );
}

/** Most urgent first. */
export function findOverdueTasks(
  client: Queryable,
  viewer: Viewer,
  by: Time,
  limit: number,
): Promise<RowKey[]> {
  return select<{ id: Id; caseId: Id }>(
    client,
    (bind) => `
      select r.id, c.id as "caseId" ${fromOverdue(viewer, by, bind)}
      order by r.due_at, r.id limit ${bind(limit)}`,
  );
}

export async function countOverdueTasks(
  client: Queryable,
  viewer: Viewer,
  by: Time,
): Promise<number> {
  const [row] = await select<{ count: number }>(
    client,
    (bind) => `select count(*) ${fromOverdue(viewer, by, bind)}`,
  );
  return row!.count;
}

/** A case wakes no later than its next deadline, so only those and the ones past a `due` are searched. */
function fromOverdue(viewer: Viewer, by: Time, bind: Bind): string {
  return `
    from (
      select id from waybill.cases where tenant = ${bind(viewer.tenant)} and wake_at <= ${bind(by)}
      union select case_id from waybill.tasks where tenant = ${bind(viewer.tenant)} and overdue
    ) late join waybill.cases c using (id), lateral (
      select *, (detail ->> 'dueAt')::bigint as due_at from waybill.tasks
      where tenant = c.tenant and case_id = c.id and live order by version offset 0
    ) r
    where c.tenant = ${bind(viewer.tenant)}
      and c.type <> ${bind(ROUTER_CASE)} and ${seesRow("tasks", viewer, bind)}
      and r.kind <> 'SLEEP' and r.due_at <= ${bind(by)}`;
}

function fromSeen(table: Table, viewer: Viewer, bind: Bind): string {
  return `from waybill.${table} r ${WITH_CASE}
    where r.tenant = ${bind(viewer.tenant)} and ${seesRow(table, viewer, bind)}`;
}
