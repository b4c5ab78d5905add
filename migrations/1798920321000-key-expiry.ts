import type { MigrationInterface, QueryRunner } from "typeorm";

export class KeyExpiry1798920321000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      alter table waybill.api_keys add expires_at timestamptz;
      create index api_keys_by_age on waybill.api_keys (tenant, created_at, id)`);
  }

  /** Without the column such a key would work for ever, so it is revoked. */
  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      update waybill.api_keys set revoked_at = now() where expires_at is not null and revoked_at is null;
      drop index waybill.api_keys_by_age;
      alter table waybill.api_keys drop expires_at`);
  }
}
