import type { MigrationInterface, QueryRunner } from "typeorm";

const TABLE_VERSIONS = `
create table waybill.table_versions (
  tenant text collate "C" not null,
  name text collate "C" not null,
  version integer not null,
  release integer not null,
  shape text not null,
  rows integer not null,
  added integer not null,
  changed integer not null,
  removed integer not null,
  restored_from integer,
  loaded_at timestamptz not null,
  loaded_by text not null,
  reason text,
  sha256 text not null,
  content bytea not null,
  primary key (tenant, name, version),
  constraint table_versions_tenant_fkey foreign key (tenant) references waybill.tenants (tenant)
);
alter table waybill.tenants add tables_stamp bigint not null default 0`;

export class TableVersions1798911949000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(TABLE_VERSIONS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.table_versions");
    await runner.query("alter table waybill.tenants drop tables_stamp");
  }
}
