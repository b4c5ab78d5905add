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

/** TypeORM keeps its own note of a generated column, which it compares with the entity. */
const ERA = `
insert into waybill.typeorm_metadata (type, database, schema, "table", name, value)
values ('GENERATED_COLUMN', current_database(), 'waybill', 'frames', 'era', 'version / 64');`;

export class Upkeep1798761800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(PRUNING + ERA);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      delete from waybill.typeorm_metadata;
      drop table waybill.prunings;
      drop index waybill.evidence_content;
      alter table waybill.evidence_chunks drop written_at`);
  }
}
