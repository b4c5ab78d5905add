import type { MigrationInterface, QueryRunner } from "typeorm";

export class WorkerSession1798930120000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.workers add session_pid integer");
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("alter table waybill.workers drop session_pid");
  }
}
