import type { MigrationInterface, QueryRunner } from "typeorm";

/** Running tasks were in `seats`, which inherited from `tasks`. */
const SEATS = `
insert into waybill.tasks select (s::waybill.tasks).* from waybill.seats s;
drop table waybill.seats;`;

/**
 * A task with one plain attempt had a `run` in place of five fields of its `detail`:
 * [stepVersion, skillVersion, idempotencyKey, worker, executor, caseVersion, waitedMs, token].
 * A task's id is its time of creation in microseconds. Only a running attempt kept its token.
 */
const RUNS = `
update waybill.tasks t set detail = (
  select json_object_agg(key, value) from (
    select key, value from json_each(t.detail) where key <> 'run'
    union all
    select told.* from (select t.detail -> 'run' as run offset 0) stored, lateral (values
      ('stepVersion', run -> 0),
      ('skillVersion', run -> 1),
      ('idempotencyKey', run -> 2),
      ('history', to_json(
        array['RECEIVED', 'ROUTED', 'PLANNED', 'RUNNING']
          || case when t.state = 'SUCCEEDED' then array['SUCCEEDED'] end
      )),
      ('executions', json_strip_nulls(json_build_array(json_build_object(
        'attempt', 1, 'state', t.state, 'token', coalesce(run ->> 7, ''), 'worker', run -> 3,
        'executor', run -> 4, 'caseVersion', run -> 5,
        'startedAt', t.id / 1000 + (run ->> 6)::bigint, 'endedAt', t.ended_at
      ))))
    ) told
  ) fields
)
where case when strpos(detail::text, '"run"') > 0 then detail -> 'run' notnull end;`;

const FORMAT = "alter table waybill.cases add format integer not null default 1;";

export class BreakingPlainTasks1798901802000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SEATS + RUNS + FORMAT);
  }

  down(): Promise<void> {
    throw new Error("Tasks cannot be stored as they were before. Restore a backup.");
  }
}
