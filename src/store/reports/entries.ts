import { UNSEQUENCED_COMMITS } from "../feed/sequence.js";

/*
 * Tasks and events are wide, and most of what a report asks of them is inside JSON. So a narrow
 * copy of what has ended is written behind the commits, to `report_entries`. A report adds the
 * entries of the commits that the table does not include yet, and so is exact however far it lags.
 */

export const ENTRY_COLUMNS = `tenant, case_id, id, n, ended_at, version, overdue, subject, name, ms,
  step, outcome, role, kind, process, workflow_id, task_id, release, rows, case_type`;

/** The `offset` keeps this a lookup, whatever the statistics. */
function rowOfEvent(table: string, id: string): string {
  return `(select * from waybill.${table} where (tenant, id, case_id) = (e.tenant, ${id}, e.case_id) offset 0)`;
}

/** Of an event `e`. A held task has a second such event when it is released. */
export const TELLS_OF_ENDED_TASK = `e.kind = 'TASK_CHANGED'
  and e.data ->> 'state' in ('SUCCEEDED', 'FAILED', 'CANCELLED')`;

/** Of a task `t`, whose id is its time of creation. */
export function msUntil(time: string): string {
  return `greatest(${time} - t.id / 1000, 0)`;
}

const ENDED_TASKS = `
  select distinct on (e.tenant, e.case_id, t.id)
    e.tenant, e.case_id, t.id, -1, e.at, e.version, coalesce(detail.overdue, false),
    case t.kind when 'REVIEW' then 'REVIEW' else 'TASK' end collate "C",
    detail.workflow collate "C", ${msUntil("e.at")}, t.step,
    coalesce(detail.review ->> 'decision', t.state), t.role, t.kind, e.process, t.workflow_id,
    null::bigint, null::integer, null::integer[], e.case_type
  from told e, lateral ${rowOfEvent("tasks", "e.task_id")} t,
    json_to_record(t.detail) detail (workflow text, overdue boolean, review json)
  where ${TELLS_OF_ENDED_TASK} and e.at = t.ended_at`;

const ENDED_WORKFLOWS = `
  select e.tenant, e.case_id, w.id, -1, e.at, e.version, false, 'WORKFLOW', w.workflow,
    e.at - w.started_at, null, case w.state when 'COMPLETED' then w.outcome else w.state end,
    w.role, null, e.process, w.id, null, null, null, e.case_type
  from told e, lateral ${rowOfEvent("workflows", "e.workflow_id")} w
  where e.kind in ('WORKFLOW_COMPLETED', 'WORKFLOW_FAILED', 'WORKFLOW_CANCELLED')`;

const ENDED_PROCESSES = `
  select e.tenant, e.case_id, p.id, -1, e.at, e.version, false, 'PROCESS', p.process,
    e.at - p.started_at, null, p.state, null, null, p.process, null, null, null, null, e.case_type
  from told e, lateral ${rowOfEvent("processes", "e.process_id")} p
  where e.kind in ('PROCESS_COMPLETED', 'PROCESS_FAILED', 'PROCESS_CANCELLED')`;

const HANDOFFS = `
  select e.tenant, e.case_id, e.commit_id, e.n, e.at, e.version, false, 'HANDOFF',
    e.data ->> 'workflow', null, null, e.data ->> 'outcome', e.role, null, e.process, e.workflow_id,
    null, null, null, e.case_type
  from told e where e.kind = 'WORKFLOW_HANDED_OFF'`;

/** The case's later events are searched only if the instance has left the release that it began on. */
const RELEASE_AT_EVENT = `coalesce(case when p.release is distinct from (
    select max(number) from waybill.releases
    where tenant = e.tenant and deployed_at <= to_timestamp(p.started_at / 1000.0)
  ) then (
    select (later.data ->> 'from')::integer from waybill.events later
    where (later.tenant, later.case_id) = (e.tenant, e.case_id) and later.commit_id >= e.commit_id
      and (later.version, later.n) > (e.version, e.n)
      and later.kind = 'PROCESS_MIGRATED' and later.process_id = p.id
    order by later.version limit 1
  ) end, p.release)`;

const DECISIONS = `
  select e.tenant, e.case_id, e.commit_id, e.n, e.at, e.version, false, 'DECISION', data.decision,
    null, null, null, e.role, null, e.process, e.workflow_id, e.task_id, ${RELEASE_AT_EVENT},
    data.rows, e.case_type
  from told e, lateral ${rowOfEvent("processes", "e.process_id")} p,
    json_to_record(e.data) data (decision text, rows integer[])
  where e.kind = 'DECISION_EVALUATED'`;

/** A query of the entries of some `commits`, from those of their events `e` that meet a condition. */
export function entriesOf(commits: string, condition = "true"): string {
  const parts = [ENDED_TASKS, ENDED_WORKFLOWS, ENDED_PROCESSES, HANDOFFS, DECISIONS];
  return `
    with told as materialized (
      select e.* from (${commits}) commit,
        lateral (select * from waybill.events where commit_id = commit.id offset 0) e
      where not starts_with(e.case_type, '$') and ${condition} and (${TELLS_OF_ENDED_TASK}
        or e.kind ^@ 'WORKFLOW_' or e.kind ^@ 'PROCESS_' or e.kind = 'DECISION_EVALUATED')
    )
    select * from (${parts.map((part) => `(${part})`).join(" union all ")}) made (${ENTRY_COLUMNS})`;
}

const UNWRITTEN_COMMITS = `
  (select id from waybill.commits
   where position > (select position from waybill.report_head) order by position)
  union all
  ${UNSEQUENCED_COMMITS}`;

/** A query of the entries that `report_entries` does not have yet. */
export function pendingEntries(condition?: string): string {
  return `${entriesOf(UNWRITTEN_COMMITS, condition)} where not exists (
    select from waybill.report_entries r
    where (r.tenant, r.case_id, r.id, r.n) = (made.tenant, made.case_id, made.id, made.n) offset 0
  )`;
}
