import { MIGRATIONS } from "../../migrations/index.js";

/** The builds before such a migration cannot use the database after it. */
export function isBreaking(migrationName: string): boolean {
  return migrationName.startsWith("Breaking");
}

export const LAST_BREAKING_MIGRATION = MIGRATIONS.map(({ name }) => name).findLast(isBreaking);

/**
 * Each commit marks its case with this. Raise it whenever this build stores something in a case
 * that the build before it would misread, or would fail to keep up to date.
 */
export const CASE_FORMAT = 1;
