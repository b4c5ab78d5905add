import { MigrationExecutor } from "typeorm";
import { PARTS } from "./cases/commit-parts.js";
import { WANTED_CASE } from "./cases/load-cases.js";
import type { RecordType } from "./cases/record-type.js";
import type { Database } from "./database.js";
import { UnusableDatabase } from "./failures.js";
import { isBreaking } from "./formats.js";

/** The newest of Graphile Worker's migrations, which it does not export. A test compares them. */
export const JOB_SCHEMA_REVISION = 19;

export const RECORD_TYPES: readonly RecordType[] = [
  ...new Set([WANTED_CASE, ...PARTS.map(({ record }) => record)]),
];

/** What a database lacks, which `db migrate` adds. */
export interface SchemaState {
  /** The names of migrations. */
  readonly pending: string[];
  readonly missingTypes: readonly RecordType[];
}

/** It changes nothing. Migrations that this build does not know are fine, unless they are breaking. */
export async function readSchemaState(database: Database): Promise<SchemaState> {
  const { dataSource, pool } = database;
  const known = dataSource.migrations.map((migration) => migration.constructor.name);
  const executed = await new MigrationExecutor(dataSource).getExecutedMigrations();
  const applied = executed.map(({ name }) => name);
  const jobMigrations = await readJobMigrations(database);
  const breaking = [
    ...applied.filter((name) => isBreaking(name) && !known.includes(name)),
    ...jobMigrations
      .filter((it) => it.breaking && it.id > JOB_SCHEMA_REVISION)
      .map(({ id }) => `GraphileWorker${id}`),
  ];
  if (breaking.length > 0) {
    throw new UnusableDatabase(
      `A newer version of Waybill has migrated the database (${breaking.join(", ")}), and this ` +
        "version cannot use it. Install the newer version, or restore a backup from before.",
    );
  }
  const hasJobSchema = jobMigrations.some(({ id }) => id >= JOB_SCHEMA_REVISION);
  const { rows: missing } = await pool.query<{ name: string }>(
    "select name from unnest($1::text[]) name where to_regtype('waybill.' || name) isnull",
    [RECORD_TYPES.map(({ name }) => name)],
  );
  return {
    pending: [
      ...(hasJobSchema ? [] : ["GraphileWorker"]),
      ...known.filter((it) => !applied.includes(it)),
    ],
    missingTypes: RECORD_TYPES.filter((type) => missing.some(({ name }) => name === type.name)),
  };
}

async function readJobMigrations({ pool }: Database): Promise<{ id: number; breaking: boolean }[]> {
  const table = await pool.query("select where to_regclass('graphile_worker.migrations') notnull");
  return table.rowCount === 0 ? [] : (await pool.query("table graphile_worker.migrations")).rows;
}
