import type { MigrationInterface, QueryRunner } from "typeorm";

/** The parameters of the statements that load and commit cases are arrays of these. */
const RECORDS = `
create type waybill.load_record as (
  tenant text, type text, key text, stamp bigint, version integer, reach integer,
  message_ids json, most_kept integer
);
create type waybill.tenant_record as (tenant text);
create type waybill.case_record as (
  stamp bigint, previous_stamp bigint, id bigint, now bigint, wake_at bigint, version integer,
  release integer, tenant text, type text, key text, facts text, ledger json
);
create type waybill.event_record as (
  stamp bigint, case_stamp bigint, case_id bigint, at bigint, process_id bigint, workflow_id bigint,
  task_id bigint, n integer, version integer, tenant text, case_type text, kind text, actor text,
  process text, role text, data json
);
create type waybill.job_record as (stamp bigint, identifier text, payload json);
create type waybill.processes_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  process text, process_version integer, release integer, state text, reason text,
  started_at bigint, ended_at bigint, progress json
);
create type waybill.workflows_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  process_id bigint, workflow text, workflow_version integer, release integer, role text,
  role_version integer, state text, outcome text, output json, reason text, started_at bigint,
  ended_at bigint, progress json
);
create type waybill.frames_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text, body text,
  results text, era integer
);
create type waybill.tasks_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  process_id bigint, workflow_id bigint, release integer, role text, step text, kind text,
  skill text, state text, held boolean, assignee text, ended_at bigint, case_type text,
  worker text, holds_slot boolean, input json, result json, detail json
);
create type waybill.dispatches_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  message_id text, message text, kind text, payload json, detail json
);
create type waybill.deliveries_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  task_id bigint, role text, channel text, state text, payload json, detail json
);
create type waybill.alerts_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text, text text,
  role text, owner text, task_id bigint, resolved_at bigint
);
create type waybill.seats_record as (
  stamp bigint, case_id bigint, id bigint, version integer, live boolean, tenant text,
  process_id bigint, workflow_id bigint, release integer, role text, step text, kind text,
  skill text, state text, held boolean, assignee text, ended_at bigint, case_type text,
  worker text, holds_slot boolean, input json, result json, detail json, seat bigint
);
create type waybill.vacancy_record as (stamp bigint, case_id bigint, seat bigint, tenant text);`;

/*
 * Tasks that run straight from their opening. A seat's row passes from one such task of its case to
 * the next, and no column of the task is indexed, so that reuses the page's own free space. There
 * are no more seats than running attempts. A query of `tasks` sees them, unless it says `only`.
 */
const SEATS = `
create table waybill.seats (
  seat bigint not null,
  primary key (tenant, case_id, seat)
) inherits (waybill.tasks) with (fillfactor = 45, toast_tuple_target = 8160);`;

/** A generated column is parsed and planned anew by each statement that writes its table. */
const FRAMES = `
alter table waybill.frames add results text, alter era drop expression;
drop table if exists waybill.typeorm_metadata;`;

/** Every load and commit names this column, so a process that knows nothing of seats does neither. */
const STAMP = "alter table waybill.events rename stamp to case_stamp;";

/** These only ever grow at their right-hand ends, so room left in a page is never used. */
const PACKED = `
alter index waybill.events_pkey set (fillfactor = 100);
alter index waybill.tasks_pkey set (fillfactor = 100);`;

export class Seats1798848000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(RECORDS + SEATS + FRAMES + STAMP + PACKED);
  }

  down(): Promise<void> {
    throw new Error("Tasks and frames cannot be stored as they were before. Restore a backup.");
  }
}
