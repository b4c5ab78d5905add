import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * PostgreSQL refuses to delete from a published table whose rows nothing identifies. These rows are
 * small, and a key would cost every send an index entry.
 */
export class ArrivalsIdentity1798901829000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.arrivals replica identity full");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.arrivals replica identity default");
  }
}
