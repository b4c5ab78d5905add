import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * An older database has no fingerprint, but a dump of one that has just been loaded still shows:
 * the job queue's migrations, which were committed one by one, were written by one transaction, and
 * the feed has not moved since its key was built.
 */
const IS_FRESH_COPY = `
  (select count(distinct xmin::text) = 1 from graphile_worker.migrations)
  and (select age(xmin) from waybill.feed_head)
    >= (select age(xmin) from pg_class where oid = 'waybill.feed_head_pkey'::regclass)`;

const ORIGIN = `
alter table waybill.inbox add repeat_risk_ms bigint;

create table waybill.origin (
  single boolean primary key default true check (single),
  fingerprint text
);

insert into waybill.origin (fingerprint)
select case when not (${IS_FRESH_COPY}) then concat_ws(' ',
  (pg_control_system()).system_identifier,
  greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline),
  (select oid from pg_database where datname = current_database()),
  'waybill.origin'::regclass::oid,
  pg_current_xact_id()::xid
) end`;

export class Origin1798901810000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(ORIGIN);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.origin; alter table waybill.inbox drop repeat_risk_ms");
  }
}
