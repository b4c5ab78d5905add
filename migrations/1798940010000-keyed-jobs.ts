import type { MigrationInterface, QueryRunner } from "typeorm";

/**
 * Each call of Graphile Worker's `add_jobs` looks for jobs with the same keys. If the table was
 * nearly empty when it was analysed, that is planned as a walk through a whole index, which passes
 * every job since a held snapshot was taken. Waybill gives no job a key, so this index stays empty,
 * and the walk goes through it instead.
 */
const KEYED_JOBS =
  "create index waybill_keyed_jobs on graphile_worker._private_jobs (key) where key is not null";

export class KeyedJobs1798940010000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(KEYED_JOBS);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query("drop index graphile_worker.waybill_keyed_jobs");
  }
}
