import type { MigrationInterface, QueryRunner } from "typeorm";

/** A key may name several parties. */
export class BreakingParties1798911931000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      alter table waybill.api_keys add parties text[] not null default '{}';
      update waybill.api_keys set parties = array[party] where party <> '';
      alter table waybill.api_keys drop party`);
  }

  down(): Promise<void> {
    throw new Error("A key with several parties cannot be taken back to one");
  }
}
