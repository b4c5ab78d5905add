import type { ConnectorConfig as Config } from "../connectors/connector.js";
import type { App, StartOptions } from "./app.js";

export type { Config };
export type * from "../connectors/connector.js";
export type * from "../connectors/receiver.js";
export type * from "../executors/config.js";
export type { Fields, Value } from "../values/value.js";
export { Refusal, type RefusalCode } from "../values/refusal.js";
export type * from "./app.js";

/** Gives a configuration its types, and does nothing else. */
export function defineConfig(config: Config): Config {
  return config;
}

/** Migrates the database, deploys `dir` and runs it in this process: `waybill dev`, unwatched. */
export async function start(options: StartOptions = {}): Promise<App> {
  // Loaded here, so that a configuration which imports `defineConfig` does not load the engine.
  const { startApp } = await import("./start-app.js");
  return startApp(options);
}
