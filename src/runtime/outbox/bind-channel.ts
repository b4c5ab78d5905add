import { type LoadedBinding, loadBinding, ownSettings } from "../../connectors/registry.js";
import { secretName } from "../../connectors/settings.js";
import { sha256 } from "../../kernel/state/digest.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Database } from "../../store/database.js";
import { type Binding, writeBinding } from "../../store/outbox/bindings.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { checkSize, isDataObject } from "../../values/check-size.js";
import type { Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { isStorable, quote } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { Engine } from "../engine.js";

export interface BindRequest {
  readonly tenant: string;
  readonly actor: string;
  readonly channel: string;
  readonly connector: string;
  readonly settings: unknown;
}

/** Checks a binding, and makes it the channel's next version unless it is already in force. */
export async function bindChannel(
  { database, engine, limits }: { database: Database; engine: Engine; limits: Limits },
  request: BindRequest,
): Promise<Binding> {
  const { tenant, channel, connector } = request;
  const settings = checkSettings(request.settings, limits);
  const bound = await loadBinding(engine.config, tenant, { connector, settings });
  checkChannel(await engine.releases.refresh(tenant), channel, bound);
  const address = Object.entries(ownSettings(settings)).filter(
    ([name]) => !namesSecret(name) && name !== "publish",
  );
  const place = sha256(canonicalJson([connector, Object.fromEntries(address)]));
  const isPolled = bound.connector.poller?.everyMs(bound.settings) !== undefined;
  return writeBinding(database.pool, { ...request, settings, place, isPolled });
}

function checkSettings(settings: unknown, limits: Limits): Fields {
  if (!isDataObject(settings)) {
    throw badSettings("`settings` must be an object");
  }
  checkSize(settings, limits);
  const text = JSON.stringify(settings, (name, value: unknown) => {
    if (!isStorable(name) || (typeof value === "string" && !isStorable(value))) {
      throw badSettings("`settings` holds a NUL or half of a surrogate pair");
    }
    const fault = namesSecret(name) && secretName.safeParse(value).error?.issues[0];
    if (fault) throw badSettings(`${name}: ${fault.message}`);
    return value;
  });
  return JSON.parse(text) as Fields;
}

function checkChannel(
  release: LinkedRelease | undefined,
  name: string,
  bound: LoadedBinding,
): void {
  const channel = release?.linked.find("channel", name);
  if (!channel) {
    const hint = didYouMean(name, release?.linked.all("channel").map((it) => it.name) ?? []);
    const message = `No channel ${quote(name)} has been deployed${hint}`;
    throw new Refusal("BAD_USER_INPUT", message, ["channel"]);
  }
  const parameters = channel.parameters.map((it) => it.name);
  const missing = bound.connector.needs?.(bound.settings).find((it) => !parameters.includes(it));
  if (missing === undefined) return;
  throw badSettings(`${name} has no parameter ${quote(missing)}${didYouMean(missing, parameters)}`);
}

function namesSecret(setting: string): boolean {
  return setting.endsWith("Secret");
}

function badSettings(message: string): Refusal {
  return new Refusal("BAD_USER_INPUT", message, ["settings"]);
}
