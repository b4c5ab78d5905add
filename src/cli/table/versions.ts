import type { LoadCounts } from "../../runtime/tables/load-table.js";
import { createApiClient } from "../api-client.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { describeChanges, LOAD_FIELDS } from "./describe-load.js";

const VERSIONS = `query ($table: String!, $before: Int) {
  table: referenceTable(table: $table) {
    versions(before: $before) { ${LOAD_FIELDS} loadedAt loadedBy reason restoredFrom }
  }
}`;

interface Version extends LoadCounts {
  loadedAt: string;
  loadedBy: string;
  reason: string | null;
  restoredFrom: number | null;
}

export async function run(table: string, options: OutputOptions): Promise<void> {
  const api = createApiClient();
  const all: Version[] = [];
  for (;;) {
    const variables = JSON.stringify({ table, before: all.at(-1)?.version });
    const { versions } = (await api<{ table: { versions: Version[] } }>(VERSIONS, variables)).table;
    if (versions.length === 0) break;
    all.push(...versions);
  }
  printResult(options, all, all.map(describe).join("\n") || `${table} has never been loaded.`);
}

function describe(it: Version): string {
  const parts = [
    `Version ${it.version}`,
    it.loadedAt,
    `by ${JSON.stringify(it.loadedBy)}`,
    `${counted(it.rows, "row")} (${describeChanges(it)})`,
    it.restoredFrom !== null && `restores version ${it.restoredFrom}`,
    // In quotes, someone else's text cannot steer the terminal.
    it.reason !== null && JSON.stringify(it.reason),
  ];
  return parts.filter(Boolean).join("  ");
}
