import { z } from "zod";
import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { quote } from "../values/text.js";
import type { Fields } from "../values/value.js";
import type { Connector, ConnectorConfig } from "./connector.js";
import { messageOf } from "./not-sent.js";
import { identifier, settingsBy } from "./settings.js";

const BUILT_IN = new Map<string, () => Promise<{ connector: Connector }>>([
  ["http", () => import("./http/connector.js")],
  ["mail", () => import("./mail/connector.js")],
  ["odoo", () => import("./odoo/connector.js")],
  ["sandbox", () => import("./sandbox.js")],
  ["sheets", () => import("./sheets.js")],
  ["stripe", () => import("./stripe/connector.js")],
  ["telegram", () => import("./telegram/connector.js")],
  ["wecom", () => import("./wecom/connector.js")],
  ["zalo", () => import("./zalo/connector.js")],
]);

/** What every binding may have, whatever its connector. */
const COMMON = z.object({
  to: identifier.optional(),
  timeoutSeconds: z.number().positive().max(240).default(30),
  attempts: z.int().positive().default(300),
});

/** A binding with its connector loaded and its settings read. */
export interface LoadedBinding extends z.output<typeof COMMON> {
  readonly connector: Connector;
  readonly settings: unknown;
}

/** Throws a `Refusal` if this process has no such connector, or the settings do not suit it. */
export async function loadBinding(
  config: ConnectorConfig,
  tenant: string,
  binding: { readonly connector: string; readonly settings: Fields },
): Promise<LoadedBinding> {
  const connector = await findConnector(config, tenant, binding.connector);
  const own = ownSettings(binding.settings);
  try {
    const common = settingsBy(COMMON)(binding.settings);
    return { ...common, connector, settings: connector.settings ? connector.settings(own) : own };
  } catch (error) {
    const message = `The settings do not suit ${binding.connector}: ${messageOf(error)}`;
    throw new Refusal("BAD_USER_INPUT", message, ["settings"]);
  }
}

export function ownSettings(settings: Fields): Fields {
  const entries = Object.entries(settings);
  return Object.fromEntries(entries.filter(([name]) => !Object.hasOwn(COMMON.shape, name)));
}

async function findConnector(config: ConnectorConfig, tenant: string, name: string) {
  const applies = config.tenants?.includes(tenant) ?? true;
  const supplied = new Map(Object.entries((applies && config.connectors) || {}));
  const connector = supplied.get(name) ?? (await BUILT_IN.get(name)?.())?.connector;
  if (connector) return connector;
  const names = [...BUILT_IN.keys(), ...supplied.keys()];
  const hint = didYouMean(name, names) || ` (there are ${names.join(", ")})`;
  throw new Refusal("BAD_USER_INPUT", `There is no connector ${quote(name)}${hint}`, ["connector"]);
}
