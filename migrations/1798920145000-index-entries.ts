import type { MigrationInterface, QueryRunner } from "typeorm";

const INDEX_ENTRIES = `
create table waybill.index_entries (
  tenant text collate "C" not null,
  type text collate "C" not null,
  name text collate "C" not null,
  value text collate "C" not null,
  case_id bigint not null,
  primary key (tenant, type, name, value, case_id)
);
create unique index dispatches_once on waybill.dispatches (tenant, message_id)
  where starts_with(message_id, '\u001f=')`;

export class IndexEntries1798920145000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INDEX_ENTRIES);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop index waybill.dispatches_once");
    await runner.query("drop table waybill.index_entries");
  }
}
