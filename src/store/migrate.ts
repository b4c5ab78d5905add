import { Logger, runMigrations } from "graphile-worker";
import { MigrationExecutor } from "typeorm";
import { Database } from "./database.js";

/** The newest of Graphile Worker's migrations, which it does not export. A test compares them. */
export const JOB_SCHEMA_REVISION = 19;

/** Applies Waybill's migrations and the job queue's, and gives the names of those it applied. */
export async function migrateDatabase(databaseUrl: string): Promise<string[]> {
  const database = await Database.open({ databaseUrl, preparedStatements: false });
  // The lock has a transaction of its own, since Graphile Worker commits each migration apart.
  const lock = await database.pool.connect();
  try {
    await lock.query("begin; select pg_advisory_xact_lock(hashtextextended('waybill', 0))");
    const pending = await pendingMigrations(database);
    if (pending.length > 0) {
      await runMigrations({ pgPool: database.pool, logger: new Logger(() => () => {}) });
      await database.pool.query("create schema if not exists waybill");
      await database.dataSource.runMigrations({ transaction: "all" });
    }
    return pending;
  } finally {
    lock.release(true);
    await database.close();
  }
}

/** The names of the migrations that this database lacks. It changes nothing. */
export async function pendingMigrations(database: Database): Promise<string[]> {
  const ours = await new MigrationExecutor(database.dataSource).getPendingMigrations();
  const behind = (await jobSchemaRevision(database)) < JOB_SCHEMA_REVISION;
  return [...(behind ? ["GraphileWorker"] : []), ...ours.map(({ name }) => name)];
}

export async function jobSchemaRevision({ pool }: Database): Promise<number> {
  const table = await pool.query("select where to_regclass('graphile_worker.migrations') notnull");
  if (table.rowCount === 0) return 0;
  const { rows } = await pool.query<{ id: number | null }>(
    "select max(id) as id from graphile_worker.migrations",
  );
  return rows[0]?.id ?? 0;
}
