import { openDatabase } from "../../app/database.js";
import { readSettings, requireDatabaseUrl } from "../../app/settings.js";
import type { Database } from "../../store/database.js";

/** Runs `work` on the database at DATABASE_URL, and closes it. */
export async function withDatabase<T>(work: (database: Database) => Promise<T>): Promise<T> {
  const { preparedStatements } = readSettings();
  const database = await openDatabase({ databaseUrl: requireDatabaseUrl(), preparedStatements });
  try {
    return await work(database);
  } finally {
    await database.close();
  }
}
