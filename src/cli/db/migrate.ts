import { migrate } from "../../app/database.js";
import { requireDatabaseUrl } from "../../app/settings.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

export async function run(options: OutputOptions): Promise<void> {
  const applied = await migrate(requireDatabaseUrl());
  const lines = [...applied.map((name) => `Applied ${name}`), "The schema is up to date."];
  printResult(options, { applied }, lines.join("\n"));
}
