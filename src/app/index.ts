import type { ConnectorConfig } from "../connectors/connector.js";
import type { App, StartOptions } from "./app.js";

export type * from "../connectors/connector.js";
export type * from "../connectors/receiver.js";
export type * from "../executors/config.js";
export type { Fields, Value } from "../values/value.js";
export { Refusal, type RefusalCode } from "../values/refusal.js";
export type * from "./app.js";

type Untyped = Pick<ConnectorConfig, "handlers" | "tools">;

/** `Pack` is what `waybill types` writes. Without it, a handler may take and give anything. */
export type Config<Pack = Untyped> = Omit<ConnectorConfig, keyof Untyped> & Partial<Pack>;

/** Gives a configuration its types, and does nothing else. */
export function defineConfig<Pack = Untyped>(config: Config<NoInfer<Pack>>): Config<Pack> {
  return config;
}

/** Migrates the database, deploys `dir` and runs it in this process: `waybill dev`, unwatched. */
export async function start(options: StartOptions = {}): Promise<App> {
  // Loaded here, so that a configuration which imports `defineConfig` does not load the engine.
  const { startApp } = await import("./start-app.js");
  return startApp(options);
}
