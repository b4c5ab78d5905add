import type { MigrationInterface, QueryRunner } from "typeorm";

export class ClaimUptime1798930000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table waybill.claim_uptime (
        single boolean primary key default true check (single),
        since bigint not null,
        until bigint not null
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop table waybill.claim_uptime");
  }
}
