import { prune } from "../../runtime/upkeep/prune.js";
import { counted, type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "./with-database.js";

export async function run(options: OutputOptions & { olderThan: number }): Promise<void> {
  const pruned = await withDatabase((database) => prune(database, options.olderThan));
  const cases = `${counted(pruned.cases, "case")} with ${counted(pruned.events, "event")}`;
  const { evidence, tableVersions } = pruned;
  const tables = tableVersions > 0 ? `, ${counted(tableVersions, "table version")}` : "";
  printResult(options, pruned, `Deleted ${cases}${tables}, and ${counted(evidence, "file")}.`);
}
