import type { MigrationInterface, QueryRunner } from "typeorm";

const RATES = `
create table waybill.rate_starts (
  tenant text collate "C" not null,
  rate text collate "C" not null,
  holder text collate "C" not null,
  at bigint not null,
  count bigint not null,
  kept_until bigint not null,
  primary key (tenant, rate, holder, at)
);
create table waybill.rate_waiters (
  tenant text collate "C" not null,
  rate text collate "C" not null,
  skill text collate "C" not null,
  rank bigint not null,
  task_id bigint not null,
  count integer not null,
  kept_until bigint not null,
  primary key (tenant, rate, skill)
)`;

const PAUSES = `
create table waybill.pauses (
  tenant text collate "C" not null,
  kind text collate "C" not null,
  target text collate "C" not null,
  id text not null,
  reason text not null,
  actor text,
  at bigint not null,
  primary key (tenant, kind, target)
);
alter table waybill.workers add pauses text[];
alter table waybill.processes add paused jsonb;
create index processes_paused on waybill.processes (tenant, id, case_id)
  where live and paused is not null;
-- One that steps out of its destination's line, or back into it.
create trigger paused before update on waybill.deliveries for each row
  when (new.state = 'ACCEPTED' and old.detail ->> 'paused' is distinct from new.detail ->> 'paused')
  execute function waybill.enter_outbox()`;

const AS_BEFORE = `
drop trigger paused on waybill.deliveries;
alter table waybill.processes drop paused;
alter table waybill.workers drop pauses;
drop table waybill.pauses, waybill.rate_waiters, waybill.rate_starts`;

export class RatesAndPauses1798920210000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(RATES);
    await runner.query(PAUSES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(AS_BEFORE);
  }
}
