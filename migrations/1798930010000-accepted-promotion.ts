import type { MigrationInterface, QueryRunner } from "typeorm";

export class AcceptedPromotion1798930010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.origin add is_accepted boolean not null default false");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.origin drop is_accepted");
  }
}
