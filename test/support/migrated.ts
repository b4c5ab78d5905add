import { Database } from "../../src/store/database.js";
import { migrateDatabase } from "../../src/store/migrate.js";
import { freshDatabase } from "./postgres.js";

/** A new database with Waybill's schema and nothing in it. The caller closes it. */
export async function openMigrated() {
  const databaseUrl = await freshDatabase();
  await migrateDatabase(databaseUrl);
  return Database.open({ databaseUrl });
}
