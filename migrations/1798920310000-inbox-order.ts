import type { MigrationInterface, QueryRunner } from "typeorm";

export class InboxOrder1798920310000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create index tasks_inbox on waybill.tasks
        (tenant, rank, coalesce((detail ->> 'dueAt')::float8, 9007199254740991), id, case_id)
      where ended_at is null and kind in ('HUMAN', 'REVIEW')`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop index waybill.tasks_inbox");
  }
}
