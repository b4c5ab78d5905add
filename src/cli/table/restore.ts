import type { LoadCounts } from "../../runtime/tables/load-table.js";
import { createApiClient } from "../api-client.js";
import { type ChangeOptions, LOAD_FIELDS, printLoad } from "./describe-load.js";

const RESTORE = `mutation ($table: String!, $version: Int!, $expectedVersion: Int, $dryRun: Boolean,
    $reason: String) {
  load: restoreTable(table: $table, version: $version, expectedVersion: $expectedVersion,
    dryRun: $dryRun, reason: $reason) { ${LOAD_FIELDS} }
}`;

export async function run(table: string, options: ChangeOptions & { version: number }) {
  const { json: _, ...variables } = options;
  const api = createApiClient();
  const { load } = await api<{ load: LoadCounts }>(
    RESTORE,
    JSON.stringify({ table, ...variables }),
  );
  printLoad(table, load, options);
}
