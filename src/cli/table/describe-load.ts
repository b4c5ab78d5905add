import type { LoadCounts } from "../../runtime/tables/load-table.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";

export interface ChangeOptions extends OutputOptions {
  dryRun?: boolean;
  reason?: string;
  expectedVersion?: number;
}

export const LOAD_FIELDS = "version rows added changed removed";

export function describeChanges({ added, changed, removed }: LoadCounts): string {
  return `${added} added, ${changed} changed, ${removed} removed`;
}

export function printLoad(table: string, load: LoadCounts, options: ChangeOptions): void {
  const { version, rows, added, changed, removed } = load;
  const summary = `${counted(rows, "row")}: ${describeChanges(load)}`;
  const text = options.dryRun
    ? `${table} would have ${summary}. Nothing was loaded.`
    : added + changed + removed === 0
      ? `${table} has these ${counted(rows, "row")} in version ${version}: no row has changed.`
      : `${table} is at version ${version}, with ${summary}.`;
  printResult(options, load, text);
}
