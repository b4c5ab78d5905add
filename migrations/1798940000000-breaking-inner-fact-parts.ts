import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * The defaults describe every part that is stored. The words of a record's part lack those of the
 * indexes on its lists, so they are marked as outdated.
 */
const INNER_PARTS = `
alter table waybill.fact_parts
  add depth integer not null default 0,
  add shared integer not null default 1;

update waybill.part_words w set version = 0 from waybill.fact_parts p
where (p.tenant, p.case_id, p.fact, p.position) = (w.tenant, w.case_id, w.fact, w.position)
  and jsonb_typeof(p.facts -> p.fact) = 'object';`;

export class BreakingInnerFactParts1798940000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(INNER_PARTS);
  }

  down(): Promise<void> {
    throw new Error("Facts cannot be stored as they were before. Restore a backup.");
  }
}
