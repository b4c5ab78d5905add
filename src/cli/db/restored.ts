import { createLog } from "../../app/log.js";
import { startPlatform } from "../../app/platform.js";
import { readSettings, requireDatabaseUrl } from "../../app/settings.js";
import { Teardown } from "../../app/teardown.js";
import { markRestored } from "../../runtime/upkeep/restored.js";
import { type OutputOptions, printResult } from "../terminal/output.js";

export async function run(options: OutputOptions): Promise<void> {
  const settings = { ...readSettings(), databaseUrl: requireDatabaseUrl() };
  const log = createLog(settings.logLevel ?? "warn");
  const restored = await Teardown.around(async (teardown) => {
    const parts = { ...settings, config: {}, log, worker: false };
    const { database, engine } = await startPlatform(parts, teardown);
    return markRestored(database, engine).finally(() => teardown.run());
  });
  const lines = [
    `Deliveries that are now UNKNOWN: ${restored.deliveries}`,
    `Workers whose attempts will run again: ${restored.workers}`,
    "Earlier cursors have expired. The database is ready to serve.",
  ];
  printResult(options, restored, lines.join("\n"));
}
