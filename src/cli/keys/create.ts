import { requireRolesOfKey } from "../../ir/names.js";
import { createKey } from "../../store/keys.js";
import { readProgram, readReleaseNumber } from "../../store/read-program.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "../db/with-database.js";

interface KeyOptions extends OutputOptions {
  tenant: string;
  subject: string;
  grant?: string[];
  role?: string[];
  party?: string[];
  expires?: Date;
}

export async function run(options: KeyOptions): Promise<void> {
  const { tenant, subject, grant: grants, role: roles, party: parties } = options;
  const request = { tenant, subject, grants, roles, parties, expiresAt: options.expires };
  const created = await withDatabase(async ({ pool }) => {
    const release = await readProgram(pool, tenant, await readReleaseNumber(pool, tenant));
    requireRolesOfKey(release, roles ?? []);
    return createKey(pool, request);
  });
  printResult(options, created, created.key);
}
