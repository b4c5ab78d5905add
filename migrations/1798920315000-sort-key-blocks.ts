import type { MigrationInterface, QueryRunner } from "typeorm";

/** An id is a time in microseconds, so a block has the cases of about nine hours. */
const BLOCKS = `
create index case_sort_keys_blocks on waybill.case_sort_keys
  (sorting, (case_id >> 35), as_text, as_numeric) include (case_id)`;

export class SortKeyBlocks1798920315000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(BLOCKS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop index waybill.case_sort_keys_blocks");
  }
}
