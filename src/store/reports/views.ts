import { wholeFacts } from "../facts/fact-sql.js";
import { decisionVersions } from "./counted.js";
import { ENTRY_COLUMNS, msUntil, pendingEntries, TELLS_OF_ENDED_TASK } from "./entries.js";

/*
 * The views of `docs/sql-views.md`. A column keeps its name, its type and its place for ever, and a
 * new one goes last. Each view joins several relations, so PostgreSQL lets nobody write through it.
 * They are put in place whenever a migration runs, so a change here needs one, if only an empty one.
 */

const SCHEMA = "waybill_reports";

const timeOf = (ms: string) => `timestamptz 'epoch' + (${ms}) * interval '1 ms'`;

/** A subquery in the select list is not run unless its column is asked for. */
const KEY = `(
  select string_agg(part, ' / ' order by place)
  from json_array_elements_text(c.key::json) with ordinality parts (part, place)
)`;
const CASE_COLUMNS = `c.tenant, c.id as case_id, c.type as case_type, ${KEY} as case_key`;

function withCase(alias: string): string {
  return `join waybill.cases c on (c.tenant, c.id) = (${alias}.tenant, ${alias}.case_id)
    and not starts_with(c.type, '$')`;
}

function timesOf(alias: string): string {
  return `${timeOf(`${alias}.started_at`)} as started_at, ${timeOf(`${alias}.ended_at`)} as ended_at,
    ${alias}.ended_at - ${alias}.started_at as duration_ms`;
}

/** An event's version is below 2^31, and a commit has far fewer than 2^31 events. */
const SEQUENCE = "(e.version::bigint << 31) + e.n";

const ACTIVITIES = `(
  select distinct on (e.tenant, e.case_id, e.task_id)
    e.tenant, e.case_id, (t.detail ->> 'workflow') || '.' || t.step as activity,
    'TASK'::text as kind, least(t.id / 1000, e.at) as started_at, e.at, e.actor, e.role, e.process,
    coalesce(t.detail -> 'review' ->> 'decision', t.state) as result, ${SEQUENCE} as sequence
  from waybill.events e
    join waybill.tasks t on (t.tenant, t.id, t.case_id) = (e.tenant, e.task_id, e.case_id)
  where ${TELLS_OF_ENDED_TASK} and e.at = t.ended_at
  order by e.tenant, e.case_id, e.task_id, sequence
) union all
  select e.tenant, e.case_id, e.data ->> 'message', 'MESSAGE', e.at, e.at, e.actor, null, null, null,
    ${SEQUENCE}
  from waybill.events e
  where e.kind = 'MESSAGE_DISPATCHED' and e.data ->> 'kind' <> 'IGNORE'
union all
  select e.tenant, e.case_id, coalesce(e.data ->> 'workflow', e.process) || '.' || ended.result,
    split_part(e.kind, '_', 1), e.at, e.at, e.actor, e.role, e.process, ended.result, ${SEQUENCE}
  from waybill.events e,
    lateral (select coalesce(e.data ->> 'outcome', split_part(e.kind, '_', 2))) ended (result)
  where e.kind in ('WORKFLOW_HANDED_OFF', 'WORKFLOW_COMPLETED', 'WORKFLOW_FAILED',
    'WORKFLOW_CANCELLED', 'PROCESS_COMPLETED', 'PROCESS_FAILED', 'PROCESS_CANCELLED')`;

const VIEWS = {
  cases: `
    select ${CASE_COLUMNS}, ${timeOf("c.id / 1000")} as created_at, ${wholeFacts("c")} as facts
    from waybill.cases c join waybill.tenants using (tenant) where not starts_with(c.type, '$')`,
  process_instances: `
    select ${CASE_COLUMNS}, p.id as process_id, p.process, p.release, p.state, ${timesOf("p")}
    from waybill.processes p ${withCase("p")}`,
  workflow_instances: `
    select ${CASE_COLUMNS}, w.process_id, w.id as workflow_id, w.workflow, w.role, w.release, w.state,
      w.outcome, ${timesOf("w")}
    from waybill.workflows w ${withCase("w")}`,
  tasks: `
    select ${CASE_COLUMNS}, t.process_id, t.workflow_id, t.id as task_id,
      t.detail ->> 'workflow' as workflow, t.step, t.kind, t.skill, t.role, t.state, t.assignee,
      t.detail ->> 'actor' as actor, t.detail -> 'review' ->> 'decision' as review_decision,
      coalesce(json_array_length(t.detail -> 'executions'), 0) as attempts,
      ${timeOf("(t.detail ->> 'dueAt')::bigint")} as due_at, t.detail ->> 'overdue' notnull as overdue,
      ${timeOf("least(t.id / 1000, t.ended_at)")} as started_at, ${timeOf("t.ended_at")} as ended_at,
      case when t.ended_at notnull then ${msUntil("t.ended_at")} end as duration_ms
    from waybill.tasks t ${withCase("t")}`,
  decisions: `
    select ${CASE_COLUMNS}, r.name as decision, coalesce(known.version, 1) as version,
      r.rows as fired_rows, r.process, r.role, ${timeOf("r.ended_at")} as evaluated_at
    from (
      select ${ENTRY_COLUMNS} from waybill.report_entries
      union all (${pendingEntries("e.kind = 'DECISION_EVALUATED'")})
    ) r ${withCase("r")} left join (${decisionVersions("true")}) known
      on (known.tenant, known.release, known.name) = (r.tenant, r.release, r.name)
    where r.subject = 'DECISION'`,
  event_log: `
    select ${CASE_COLUMNS}, a.activity, ${timeOf("a.at")} as occurred_at, a.actor, a.kind, a.result,
      a.role, a.process, ${timeOf("a.started_at")} as started_at, a.sequence
    from (${ACTIVITIES}) a ${withCase("a")}`,
};

/**
 * PostgreSQL refuses to drop or retype a column that a view reads. So before migrations run, each
 * view becomes one with the same columns that reads nothing. It is never dropped, and so keeps its
 * grants and the views that users have built on it.
 */
export const DETACH_VIEWS = `
  do $$ declare view record; begin
    for view in
      select attrelid::regclass as name, string_agg(concat(
        'null::', format_type(atttypid, atttypmod),
        ' collate ' || nullif(attcollation, 0)::regcollation, ' as ', quote_ident(attname)
      ), ', ' order by attnum) as columns
      from pg_attribute join pg_class on oid = attrelid
      where relnamespace = to_regnamespace('${SCHEMA}') and attnum > 0
        and relname in (${Object.keys(VIEWS)
          .map((name) => `'${name}'`)
          .join(", ")})
      group by attrelid
    loop execute format('create or replace view %s as select %s', view.name, view.columns); end loop;
  end $$`;

export const ATTACH_VIEWS = [
  `create schema if not exists ${SCHEMA}`,
  ...Object.entries(VIEWS).map(([name, it]) => `create or replace view ${SCHEMA}.${name} as ${it}`),
].join(";\n");
