import type { MigrationInterface, QueryRunner } from "typeorm";

/** The head begins at 0, so the stored history is read like any new commit once a process runs. */
const REPORTS = `
create table waybill.report_head (
  single boolean primary key default true check (single),
  position bigint not null,
  rests_until timestamptz not null default now()
);
insert into waybill.report_head (position) values (0);

create table waybill.report_entries (
  case_id bigint not null,
  id bigint not null,
  ended_at bigint not null,
  n integer not null,
  version integer not null,
  overdue boolean not null,
  tenant text collate "C" not null,
  subject text collate "C" not null,
  name text collate "C" not null,
  case_type text collate "C" not null,
  ms bigint,
  step text collate "C",
  outcome text collate "C",
  role text collate "C",
  kind text collate "C",
  process text collate "C",
  workflow_id bigint,
  task_id bigint,
  release integer,
  rows integer[],
  primary key (tenant, case_id, id, n)
);
create index report_entries_period on waybill.report_entries (tenant, subject, ended_at);
create index report_entries_overdue on waybill.report_entries (tenant, ended_at) where overdue;`;

export class Reports1798920300000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(REPORTS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.report_entries, waybill.report_head");
  }
}
