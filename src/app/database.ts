import { Database, type DatabaseOptions } from "../store/database.js";
import { migrateDatabase } from "../store/migrate.js";
import { readSchemaState, SchemaTooNew } from "../store/schema-state.js";
import { SetupError } from "./setup-error.js";

/** Connects to a database whose schema is up to date. */
export async function openDatabase(options: DatabaseOptions): Promise<Database> {
  const database = await Database.open(options).catch(explain("cannot be reached"));
  try {
    const state = await readSchemaState(database).catch(explain("cannot be read"));
    const missing =
      state.pending.length > 0 ? state.pending : state.missingTypes.map((it) => it.name);
    if (missing.length === 0) return database;
    throw new SetupError(
      `The database's schema is behind (it lacks ${missing.join(", ")}). Run: waybill db migrate`,
    );
  } catch (error) {
    await database.close();
    throw error;
  }
}

/** Gives the names of the migrations that it applied. */
export function migrate(databaseUrl: string): Promise<string[]> {
  return migrateDatabase(databaseUrl).catch(explain("could not be migrated"));
}

function explain(what: string) {
  return (cause: NodeJS.ErrnoException): never => {
    if (cause instanceof SchemaTooNew) throw new SetupError(cause.message);
    // When every address of a host refuses, the error has a code and no message.
    const reason = cause.message || cause.code;
    throw new SetupError(`The database at DATABASE_URL ${what}: ${reason}`, { cause });
  };
}
