import type { MigrationInterface, QueryRunner } from "typeorm";

const PRUNING = `
create table waybill.prunings (
  tenant text collate "C" primary key,
  round integer not null,
  position bigint not null,
  n integer not null
);

alter table waybill.evidence_chunks add written_at timestamptz not null default now();
create index evidence_content on waybill.evidence (tenant, sha256);`;

export class Upkeep1798761800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(PRUNING);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      drop table waybill.prunings;
      drop index waybill.evidence_content;
      alter table waybill.evidence_chunks drop written_at`);
  }
}
