import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * The sequencer of the next migration fills the column. The rows that are stored get the newest of
 * all cases, as a default, so that none is rewritten. A row that is added without one is never skipped.
 */
const NEWEST_CASES = `
do $$ begin
  execute format('alter table waybill.feed_topics add newest_case bigint not null default %s',
    (select coalesce(max(id), 0) from waybill.cases));
end $$;
alter table waybill.feed_topics alter newest_case set default 9007199254740991;`;

export class NewestCases1798930105000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(NEWEST_CASES);
  }

  down(): Promise<void> {
    throw new Error("The feed cannot be stored as it was before. Restore a backup.");
  }
}
