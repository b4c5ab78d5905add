import { SCHEDULE_CASE } from "../kernel/messages/address.js";
import { ROW_TABLES } from "./cases/row-tables.js";
import { FIRST, IN_PARTS, LAST } from "./facts/fact-part.js";
import { TELLS_OF_ENDED_TASK } from "./reports/entries.js";

export interface Invariant {
  readonly invariant: string;
  /** Gives the tenant, the case's id and a description for each violation. */
  readonly sql: string;
}

const ENDED = "('SUCCEEDED', 'FAILED', 'CANCELLED')";
const FINISHED = "('COMPLETED', 'FAILED', 'CANCELLED')";

const ALL_ROWS = ROW_TABLES.map(
  ({ name }) => `select tenant, case_id, id, version, '${name}' as name from waybill.${name}`,
).join(" union all ");

export const INVARIANTS: readonly Invariant[] = [
  {
    invariant: "a task has at most one live execution and one accepted result",
    sql: `
      select tenant, case_id, format('Task %s is %s with %s running and %s accepted executions',
        id, state, running, accepted)
      from waybill.tasks, lateral (
        select count(*) filter (where e ->> 'state' = 'RUNNING') as running,
          count(*) filter (where e ->> 'state' = 'SUCCEEDED') as accepted
        from json_array_elements(detail -> 'executions') e
      ) executions
      where running <> (state = 'RUNNING')::integer or accepted > 1`,
  },
  {
    invariant: "a ready task is marked as paused just when its instance is",
    sql: `
      select t.tenant, t.case_id, format('Task %s has paused = %s', t.id, t.paused)
      from waybill.tasks t join waybill.processes p
        on (p.tenant, p.case_id, p.id) = (t.tenant, t.case_id, t.process_id)
      where t.state = 'PLANNED' and t.paused <> (p.paused notnull)`,
  },
  {
    invariant: "a task that has ended never changes",
    sql: `
      select tenant, case_id, format('Task %s went through %s', id, detail -> 'history')
      from waybill.tasks
      where exists (
        select from json_array_elements_text(detail -> 'history') past (state)
        where past.state in ${ENDED} and past.state <> tasks.state
      )
      union all
      select tenant, case_id, format('Task %s was told of after its end as %s', task_id, min(state))
      from (
        select tenant, case_id, task_id, data ->> 'state' as state,
          lag(data ->> 'state') over (
            partition by tenant, case_id, task_id order by version, commit_id, n
          ) as before
        from waybill.events where kind = 'TASK_CHANGED'
      ) changes
      where before in ${ENDED} and state <> before
      group by tenant, case_id, task_id`,
  },
  {
    // A join that was decided twice would open what follows it twice. Only a rewind may do that.
    invariant: "a join is decided once",
    sql: `
      select tenant, case_id, format('Step %s of workflow %s was opened %s times',
        step, workflow_id, count(*))
      from waybill.tasks t
      where detail -> 'parentTaskId' isnull and detail -> 'undoId' isnull
      group by tenant, case_id, workflow_id, step, detail ->> 'frameId', detail ->> 'branch'
      having count(*) > 1 and count(*) > 1 + (
        select count(*) from waybill.events e
        where (e.tenant, e.case_id, e.workflow_id) = (t.tenant, t.case_id, t.workflow_id)
          and e.kind = 'WORKFLOW_REWOUND'
      )`,
  },
  {
    invariant: "a message is taken by at most one wait",
    sql: `
      with broadcasts as (
        select tenant, d ->> 'name' as message
        from waybill.releases, json_array_elements(program -> 'definitions') d
        where d ->> 'kind' = 'message' and d ->> 'broadcast' = 'true'
      )
      select tenant, case_id, format('Message %s was taken %s times', message_id, count(*))
      from waybill.dispatches, json_array_elements(detail -> 'decisions') decision,
        json_array_elements(decision -> 'taskIds')
      where (tenant, message) not in (select * from broadcasts)
      group by tenant, case_id, message_id having count(*) > 1`,
  },
  {
    invariant: "an instance that has ended has no open task",
    sql: `
      select t.tenant, t.case_id, format('Task %s is %s; its workflow is %s and its process %s',
        t.id, t.state, w.state, p.state)
      from waybill.tasks t
      left join waybill.workflows w on (w.tenant, w.id, w.case_id) = (t.tenant, t.workflow_id, t.case_id)
      left join waybill.processes p on (p.tenant, p.id, p.case_id) = (t.tenant, t.process_id, t.case_id)
      where (t.state not in ${ENDED} or t.held) and (w.state in ${FINISHED} or p.state in ${FINISHED})`,
  },
  {
    invariant: "a case's versions have no gap",
    sql: `
      select c.tenant, c.id, format('It is at version %s, with events for %s versions up to %s',
        c.version, coalesce(told, 0), coalesce(last, 0))
      from waybill.cases c left join (
        select tenant, case_id, count(distinct version) as told, min(version) as first, max(version) as last,
          count(distinct (version, commit_id)) as commits
        from waybill.events group by tenant, case_id
      ) e on (e.tenant, e.case_id) = (c.tenant, c.id),
      -- Pruning cuts the start of a schedule's history.
      lateral (select c.version - case c.type when '${SCHEDULE_CASE}' then first - 1 else 0 end) kept (versions)
      where told isnull or (told, last, commits) <> (versions, c.version, versions)`,
  },
  {
    invariant: "each tick of a schedule fires once, in order",
    sql: `
      select tenant, case_id, format('The tick at %s fired after that at %s', tick, before)
      from (
        select tenant, case_id, data ->> 'tick' as tick,
          lag(data ->> 'tick') over (partition by tenant, case_id order by version, n) as before
        from waybill.events where kind = 'SCHEDULE_FIRED' and data -> 'reason' isnull
      ) ticks
      where tick::timestamptz <= before::timestamptz`,
  },
  {
    invariant: "a schedule that is deployed has a next tick",
    sql: `
      select t.tenant, c.id, format('Nothing will fire %s', d ->> 'name')
      from waybill.tenants t
      join waybill.releases r on (r.tenant, r.number) = (t.tenant, t.release)
      cross join json_array_elements(r.program -> 'definitions') d
      left join waybill.cases c on c.tenant = t.tenant and c.type = '${SCHEDULE_CASE}'
        and c.key::json ->> 0 = d ->> 'name'
      where d ->> 'kind' = 'schedule' and not exists (
        select from waybill.frames f
        where (f.tenant, f.case_id) = (c.tenant, c.id) and f.live and f.body::json ->> 'kind' = 'ticker'
      )`,
  },
  {
    invariant: "every change of state has its event",
    sql: `
      select t.tenant, t.case_id, format('Task %s is %s, and no event says so', t.id, t.state)
      from waybill.tasks t
      where not exists (
        select from waybill.events e
        where (e.tenant, e.case_id, e.task_id, e.kind) = (t.tenant, t.case_id, t.id, 'TASK_CHANGED')
          and e.data ->> 'state' = t.state
      )
      union all
      ${endTold("processes", "process_id", "PROCESS")}
      union all
      ${endTold("workflows", "workflow_id", "WORKFLOW")}`,
  },
  {
    invariant: "a delivery goes out again only after a definite failure or an audited decision",
    sql: `
      select tenant, case_id, format('The delivery of task %s began attempt %s after %s',
        task_id, data ->> 'attempt', before)
      from (
        select tenant, case_id, task_id, data,
          lag(data) over (partition by tenant, case_id, task_id order by version, commit_id, n) as before
        from waybill.events where kind = 'DELIVERY_CHANGED'
      ) changes
      where data -> 'attempt' notnull
        and (before ->> 'state' <> 'ACCEPTED' or before -> 'attempt' notnull)
      union all
      select d.tenant, d.case_id, format('Delivery %s has had %s attempts, and %s were told of',
        d.id, d.detail ->> 'attempts', coalesce(told, 0))
      from waybill.deliveries d left join (
        select tenant, case_id, task_id, count(*) as told from waybill.events
        where kind = 'DELIVERY_CHANGED' and data -> 'attempt' notnull group by 1, 2, 3
      ) e using (tenant, case_id, task_id)
      where (d.detail ->> 'attempts')::integer <> coalesce(told, 0)`,
  },
  {
    invariant: "a case has every comment that was added to it",
    sql: `
      select c.tenant, c.id, format('It counts %s comments, and has %s', counted, coalesce(stored, 0))
      from waybill.cases c left join (
        select tenant, case_id, count(*) as stored from waybill.events
        where kind = 'COMMENT_ADDED' group by tenant, case_id
      ) e on (e.tenant, e.case_id) = (c.tenant, c.id),
      lateral (select coalesce((c.ledger -> 'comments' ->> 'count')::integer, 0)) ledger (counted)
      where counted <> coalesce(stored, 0)`,
  },
  {
    invariant: "a delivery that is waiting is in the outbox",
    sql: `
      select tenant, case_id, format('Nothing will send delivery %s', id) from waybill.deliveries
      where state = 'ACCEPTED' and destination not in (
        select id from waybill.destinations union all select destination from waybill.arrivals
      )`,
  },
  {
    invariant: "each result that a path cites is stored",
    sql: `
      select f.tenant, f.case_id, format('Path %s cites a result for %s that no task has', f.id, key)
      from waybill.frames f, json_each_text(f.results::json)
      where not exists (
        select from waybill.tasks t
        where (t.tenant, t.case_id, t.id) = (f.tenant, f.case_id, f.id + value::bigint)
          and not t.live and t.result::text <> 'null'
      )`,
  },
  {
    invariant: "each version of a table that a case has read is stored",
    sql: `
      select distinct tenant, case_id, format('It read version %s of %s', data ->> 'version', data ->> 'table')
      from waybill.events e
      where kind = 'TABLE_READ' and (data ->> 'version')::integer > 0 and not exists (
        select from waybill.table_versions v
        where (v.tenant, v.name, v.version) = (e.tenant, e.data ->> 'table', (e.data ->> 'version')::integer)
      )`,
  },
  {
    invariant: "a version of a table has the rows that were loaded",
    sql: `
      select tenant, null::bigint, format('Version %s of %s is damaged', version, name)
      from waybill.table_versions where sha256 <> encode(sha256(content), 'hex')`,
  },
  {
    invariant: "a channel that is polled is bound",
    sql: `
      select tenant, null::bigint, format('%s has no binding', channel) from waybill.polls p
      where not exists (
        select from waybill.bindings b where (b.tenant, b.channel) = (p.tenant, p.channel)
      )`,
  },
  {
    invariant: "every row belongs to a version of its case",
    sql: `
      select r.tenant, r.case_id, format('Row %s of %s has version %s', r.id, r.name, r.version)
      from (${ALL_ROWS}) r left join waybill.cases c on (c.tenant, c.id) = (r.tenant, r.case_id)
      where c.id isnull or r.version > c.version`,
  },
  {
    invariant: "a large fact has all its parts, and no others",
    sql: `
      select tenant, case_id, format('The parts of %s do not fit together', fact)
      from (
        select c.tenant, c.id as case_id, fact collate "C", true as is_named
        from waybill.cases c, jsonb_array_elements_text(c.facts -> '${IN_PARTS}') fact
      ) named full join (
        select tenant, case_id, fact, bool_and(until = next and is_joined) and min(position) = ${FIRST} as is_whole from (
          select tenant, case_id, fact, position, until, lead(position, 1, ${LAST}) over parts as next,
            shared - 1 between 0 and least(depth, lag(depth, 1, 0) over parts) as is_joined
          from waybill.fact_parts window parts as (partition by tenant, case_id, fact order by position)
        ) p group by tenant, case_id, fact
      ) stored using (tenant, case_id, fact)
      where (is_named and is_whole) is not true`,
  },
  {
    invariant: "each commit gets a place in the feed",
    sql: `
      select distinct e.tenant, e.case_id, format('The sequencer has passed commit %s', c.id)
      from waybill.commits c join waybill.events e on e.commit_id = c.id
      where c.position isnull and c.id <= (select settled_id from waybill.feed_head)`,
  },
  {
    invariant: "reports count each task that has ended, and nothing of a case that is gone",
    sql: `
      select r.tenant, r.case_id, format('The report entry %s has no case', r.id)
      from waybill.report_entries r
      where not exists (select from waybill.cases c where (c.tenant, c.id) = (r.tenant, r.case_id))
      union all
      select e.tenant, e.case_id, format('Task %s has no report entry', e.task_id)
      from waybill.events e join waybill.commits on commits.id = e.commit_id
      where ${TELLS_OF_ENDED_TASK} and not starts_with(e.case_type, '$')
        and commits.position <= (select position from waybill.report_head)
        and not exists (
          select from waybill.report_entries r
          where (r.tenant, r.case_id, r.id) = (e.tenant, e.case_id, e.task_id)
        )`,
  },
];

function endTold(table: string, column: string, prefix: string): string {
  return `
    select i.tenant, i.case_id, format('Instance %s is %s, and no event says so', i.id, i.state)
    from waybill.${table} i
    where i.state in ${FINISHED} and not exists (
      select from waybill.events e
      where (e.tenant, e.case_id, e.${column}) = (i.tenant, i.case_id, i.id)
        and e.kind = '${prefix}_' || i.state
    )`;
}
