import { createLog } from "../../app/log.js";
import { startPlatform } from "../../app/platform.js";
import { readSettings, requireDatabaseUrl } from "../../app/settings.js";
import { Teardown } from "../../app/teardown.js";
import { markRestored, type Restored } from "../../runtime/upkeep/restored.js";
import { recordOrigin } from "../../store/upkeep/origin.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
import { withDatabase } from "./with-database.js";

export async function run(options: OutputOptions & { nothingLost?: boolean }): Promise<void> {
  if (options.nothingLost) {
    await withDatabase(({ pool }) => recordOrigin(pool));
    const nothing: Restored = { deliveries: 0, tasks: 0, workers: 0 };
    return printResult(options, nothing, "Nothing is held. The database is ready to serve.");
  }
  const settings = { ...readSettings(), databaseUrl: requireDatabaseUrl() };
  // At `warn`, the engine would ask for this very command.
  const log = createLog(settings.logLevel ?? "error");
  const restored = await Teardown.around(async (teardown) => {
    const parts = { ...settings, config: {}, log, worker: false };
    const { database, engine } = await startPlatform(parts, teardown);
    return markRestored(database, engine).finally(() => teardown.run());
  });
  const lines = [
    `Deliveries that are now UNKNOWN: ${restored.deliveries}`,
    `Unrepeatable tasks that now hold: ${restored.tasks}`,
    `Workers whose attempts are lost: ${restored.workers}`,
    "More may follow as cases catch up. Each has an alert.",
    "Earlier cursors have expired. The database is ready to serve.",
  ];
  printResult(options, restored, lines.join("\n"));
}
