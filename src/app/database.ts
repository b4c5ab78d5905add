import { Database, type DatabaseOptions } from "../store/database.js";
import { UnusableDatabase } from "../store/failures.js";
import { migrateDatabase } from "../store/migrate.js";
import { readSchemaState } from "../store/schema-state.js";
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

/** OpenSSL's codes for a certificate that no trusted authority has signed. */
const UNKNOWN_AUTHORITY = [
  "DEPTH_ZERO_SELF_SIGNED_CERT",
  "SELF_SIGNED_CERT_IN_CHAIN",
  "UNABLE_TO_GET_ISSUER_CERT_LOCALLY",
  "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
];

function explain(what: string) {
  return (cause: NodeJS.ErrnoException): never => {
    if (cause instanceof UnusableDatabase) throw new SetupError(cause.message);
    const reason = UNKNOWN_AUTHORITY.includes(cause.code ?? "")
      ? `${cause.message.split(";")[0]}. If a private CA signed its certificate, add ` +
        "sslmode=verify-full&sslrootcert=/path/to/ca.pem to the URL's query."
      : cause.message;
    throw new SetupError(`The database at DATABASE_URL ${what}: ${reason}`, { cause });
  };
}
