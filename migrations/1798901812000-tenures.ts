import type { MigrationInterface, QueryRunner } from "typeorm";

/** `src/store/reads/tenures.ts` says what each column means. */
const TENURE = `
create type waybill.tenure as (
  party jsonb, is_sole boolean,
  from_version integer, from_n integer, from_at bigint, after_id bigint, entered bigint[],
  to_version integer, to_n integer, last_id bigint, outlived bigint[]
);`;

/*
 * Rows are created in the order of their ids, so the highest id that the events before a handover
 * name divides the rows of the two parties, even within one transition. Two kinds need more:
 *
 * - An alert's event does not name it, but the nth ALERT_RAISED of a case is of its nth alert.
 * - A task that is leased in the transition that opens it is first named by its lease, at the end.
 *   It counts as earlier than the handover, unless something that is surely later has a lower id.
 *
 * What a fact went through in the transition that created its case was shown to nobody, so only
 * its last value there counts.
 */
const FROM_EVENTS = `
with told as materialized (
  select version, n, at, kind, data, process_id, workflow_id, task_id,
    case when kind = 'FACTS_CHANGED' then (data -> 'facts' -> fact)::jsonb end as party,
    greatest(process_id, workflow_id, task_id, case when kind = 'ALERT_RAISED' then (array(
      select id from waybill.alerts where tenant = of_tenant and case_id = of_case order by id + 0
    ))[count(*) filter (where kind = 'ALERT_RAISED') over (order by version, n)] end) as named
  from waybill.events
  where tenant = of_tenant and case_id = of_case and version <= changed and commit_id <= (
    select commit_id from waybill.events
    where tenant = of_tenant and case_id = of_case and version >= changed order by commit_id limit 1
  )
), writes as (
  select * from (
    select version, n, at, party,
      coalesce(max(named) over (order by version, n), 0) as before_event,
      coalesce(max(named) over (order by version range between unbounded preceding and 1 preceding), 0)
        as before_version
    from told
  ) marked
  where party notnull and version > 1
  union all
  select 0, 0, 0, coalesce(
    (select party from told where party notnull and version = 1 order by n desc limit 1), initial
  ), 0, 0
), changes as (
  select *, coalesce(min(named_party) over so_far = max(named_party) over so_far, true) as is_sole
  from (
    select *, nullif(party #>> '{}', '') collate "C" as named_party,
      lag(party) over (order by version, n) as previous
    from writes
  ) compared
  where party is distinct from previous
  window so_far as (order by version, n)
), aftermath as (
  select change.version, change.n,
    array_agg(distinct e.process_id) || array_agg(distinct e.workflow_id) as instances,
    array_agg(e.task_id) filter (where lease.is_one) as leased,
    least(
      min(e.workflow_id) filter (where e.workflow_id > change.before_event),
      min(e.task_id) filter (where e.task_id > change.before_event and not lease.is_one)
    ) as surely_later
  from changes change join told e on e.version = change.version and e.n > change.n,
    lateral (select e.kind = 'TASK_CHANGED' and e.data ->> 'state' = 'RUNNING') lease (is_one)
  group by change.version, change.n
)
select array_agg(tenure) into tenures from (
  select (
    party, is_sole, version, n, at,
    case when is_sole then before_version else greatest(before_event, (
      select max(id) from unnest(leased) id where id < surely_later or surely_later isnull
    )) end,
    coalesce(array_remove(instances, null), '{}'),
    lead(version, 1, 2147483647) over next, lead(n, 1, 0) over next,
    lead(before_event, 1, 9223372036854775807) over next,
    coalesce(array_remove(lead(instances) over next, null), '{}')
  )::waybill.tenure as tenure
  from changes left join aftermath using (version, n)
  window next as (order by version, n)
) ordered;`;

/*
 * A statement asks once for each row of a case, so the answer is kept until its transaction ends.
 * It is kept in a setting, which a read-only transaction may write. A session never frees the name
 * of a setting, so the cases share a few. The planner's settings keep a plan that was made for
 * empty tables from scanning them once they have grown.
 */
const TENURES = `
create function waybill.tenures(
  of_tenant text, of_case bigint, fact text, changed integer, initial jsonb
) returns waybill.tenure[]
language plpgsql stable strict
set plan_cache_mode = force_generic_plan
set enable_seqscan = off set enable_bitmapscan = off set jit = off
as $$
declare
  question text := json_build_array(of_tenant, of_case, fact, changed, initial);
  setting text := 'waybill.tenures_' || (hashtext(question) & 63);
  kept text := current_setting(setting, true);
  tenures waybill.tenure[];
begin
  if starts_with(kept, question) then
    return substr(kept, length(question) + 1)::waybill.tenure[];
  end if;
  ${FROM_EVENTS}
  perform set_config(setting, question || tenures::text, true);
  return tenures;
end $$;`;

export class Tenures1798901812000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TENURE + TENURES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop function waybill.tenures; drop type waybill.tenure");
  }
}
