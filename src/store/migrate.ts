import { setTimeout as sleep } from "node:timers/promises";
import { Logger, runMigrations } from "graphile-worker";
import { MigrationExecutor, type QueryRunner } from "typeorm";
import { Database } from "./database.js";
import { isBreaking } from "./formats.js";
import { ATTACH_VIEWS, DETACH_VIEWS } from "./reports/views.js";
import { readSchemaState, RECORD_TYPES, type SchemaState } from "./schema-state.js";

/**
 * While a migration waits for a table's lock, the commits of running processes wait behind it. So it
 * soon gives way, and tries again. This is less than PostgreSQL takes to look for a deadlock.
 */
const LOCK_TIMEOUT = "500ms";
const MOST_TRIES = 40;
const RETRY_MS = 1000;
/** A lock's timeout, and a deadlock. */
const LOCK_FAILURES = ["55P03", "40P01"];

/** Applies Waybill's migrations and the job queue's, and gives the names of those it applied. */
export async function migrateDatabase(databaseUrl: string): Promise<string[]> {
  const database = await Database.open({ databaseUrl, preparedStatements: false });
  // The lock has a transaction of its own, since Graphile Worker commits each migration apart.
  const lock = await database.pool.connect();
  try {
    await lock.query("begin");
    await lock.query(`
      set local idle_in_transaction_session_timeout = 0;
      set local statement_timeout = 0;
      set local lock_timeout = 0;
      select pg_advisory_xact_lock(hashtextextended('waybill', 0))`);
    const state = await readSchemaState(database);
    if (state.pending.length > 0 || state.missingTypes.length > 0) {
      await runMigrations({ pgPool: database.pool, logger: new Logger(() => () => {}) });
      await applyOnceUnlocked(database, state);
    }
    return state.pending;
  } finally {
    lock.release(true);
    await database.close();
  }
}

async function applyOnceUnlocked({ dataSource }: Database, state: SchemaState): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      return await dataSource.transaction(({ queryRunner }) => apply(queryRunner!, state));
    } catch (cause) {
      if (!LOCK_FAILURES.includes((cause as { code?: string }).code ?? "")) throw cause;
      if (tries === MOST_TRIES) {
        const advice = "Nothing was changed. Let backups and long queries end, and try again";
        throw new Error(`another session keeps a table locked. ${advice}`, { cause });
      }
      await sleep(RETRY_MS);
    }
  }
}

async function apply(runner: QueryRunner, state: SchemaState): Promise<void> {
  await runner.query(`
    set local lock_timeout = '${LOCK_TIMEOUT}';
    set local statement_timeout = 0;
    set local idle_in_transaction_session_timeout = 0;
    create schema if not exists waybill`);
  // With none pending, the views may be those of a newer build.
  if (state.pending.length > 0) {
    await runner.query(DETACH_VIEWS);
    await new MigrationExecutor(runner.connection, runner).executePendingMigrations();
    await runner.query(ATTACH_VIEWS);
  }
  const breaks = state.pending.some(isBreaking);
  if (breaks) await runner.query(DROP_RECORD_TYPES);
  for (const { name, definition } of breaks ? RECORD_TYPES : state.missingTypes) {
    await runner.query(`create type waybill.${name} as (${definition})`);
  }
}

/** Without its types, an older process that is still running can neither load nor commit a case. */
const DROP_RECORD_TYPES = `
  do $$ declare type regtype; begin
    for type in
      select reltype from pg_class
      where relnamespace = 'waybill'::regnamespace and relkind = 'c' and relname ~ '_record(_|$)'
    loop execute format('drop type %s', type); end loop;
  end $$`;
