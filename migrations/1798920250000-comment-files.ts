import type { MigrationInterface, QueryRunner } from "typeorm";

export class CommentFiles1798920250000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create index events_comment_files on waybill.events using gin (waybill.evidence_ids(data::text))
      where kind = 'COMMENT_ADDED'`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop index waybill.events_comment_files");
  }
}
