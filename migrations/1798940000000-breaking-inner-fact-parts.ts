import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * The defaults describe every part that is stored. The words of each are marked as outdated: they
 * lack those of an index on a list in a record, or on `case.list ?? []`.
 */
const INNER_PARTS = `
alter table waybill.fact_parts
  add depth integer not null default 0,
  add shared integer not null default 1;

update waybill.part_words set version = 0;`;

export class BreakingInnerFactParts1798940000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INNER_PARTS);
  }

  down(): Promise<void> {
    throw new Error("Facts cannot be stored as they were before. Restore a backup.");
  }
}
