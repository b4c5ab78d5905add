import { createKey } from "../../store/keys.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "../db/with-database.js";

interface KeyOptions extends OutputOptions {
  tenant: string;
  subject: string;
  grant?: string[];
  role?: string[];
  party?: string;
}

export async function run(options: KeyOptions): Promise<void> {
  const { tenant, subject, grant: grants, role: roles, party } = options;
  const request = { tenant, subject, grants, roles, party };
  const created = await withDatabase(({ pool }) => createKey(pool, request));
  printResult(options, created, created.key);
}
