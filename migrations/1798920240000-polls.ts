import type { MigrationInterface, QueryRunner } from "typeorm";

export class Polls1798920240000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table waybill.polls (
        tenant text collate "C" not null,
        channel text collate "C" not null,
        cursor json,
        bound_at timestamptz not null default now(),
        restored_at timestamptz,
        lease uuid,
        due_at timestamptz not null default now(),
        failures integer not null default 0,
        alerted boolean not null default false,
        primary key (tenant, channel)
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.polls");
  }
}
