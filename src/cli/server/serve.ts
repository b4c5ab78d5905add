import { loadConfig } from "../../app/config.js";
import { createLog } from "../../app/log.js";
import { listen, listenAsWorker, startPlatform } from "../../app/platform.js";
import { readSettings, requireDatabaseUrl } from "../../app/settings.js";
import { requireFolder } from "../../app/sources.js";
import { Teardown } from "../../app/teardown.js";
import { type OutputOptions, printResult } from "../terminal/output.js";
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
    // A worker's probes go last, so that it is seen to be alive for as long as it drains.
    const probes = new Teardown();
    teardown.defer(() => probes.run());
    const platform = await startPlatform({ ...settings, config, log, worker }, teardown);
    if (options.only === "worker") {
      const url = await listenAsWorker(platform, options, probes);
      printResult(options, { url }, `Waybill's worker is ready, with its probes at ${url}`);
    } else {
      const url = await listen(platform, options, teardown);
      printResult(options, { url }, `Waybill is serving ${url}`);
    }
    return platform;
  });
}
