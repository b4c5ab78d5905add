import { loadConfig } from "../app/config.js";
import { createLog } from "../app/log.js";
import { listen, startPlatform } from "../app/platform.js";
import { readSettings, requireDatabaseUrl } from "../app/settings.js";
import { requireFolder } from "../app/sources.js";
import { type OutputOptions, printResult } from "./output.js";
import { runServer } from "./run-server.js";

interface ServeOptions extends OutputOptions {
  port: number;
  host: string;
  only?: "api" | "worker";
}

export function run(dir: string, options: ServeOptions) {
  return runServer(async (teardown) => {
    const settings = { ...readSettings(), databaseUrl: requireDatabaseUrl() };
    await requireFolder(dir);
    const config = await loadConfig(dir);
    const log = createLog(settings.logLevel ?? "info");
    const worker = options.only !== "api";
    const platform = await startPlatform({ ...settings, config, log, worker }, teardown);
    const url = options.only === "worker" ? null : await listen(platform, options, teardown);
    printResult(options, { url }, url ? `Waybill is serving ${url}` : "Waybill's worker is ready");
    return platform;
  });
}
