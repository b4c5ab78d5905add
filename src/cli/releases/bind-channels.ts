import { isDeepStrictEqual } from "node:util";
import { loadConfig } from "../../app/config.js";
import type { ChannelSettings } from "../../executors/config.js";
import { type ApiClient, RequestFailure } from "../api-client.js";

const IN_FORCE = "{ channelBindings { channel connector settings } }";
const BIND = `mutation ($channel: String!, $connector: String!, $settings: JSON!) {
  bindChannel(channel: $channel, connector: $connector, settings: $settings) { version }
}`;

export interface WantedBinding extends ChannelSettings {
  readonly channel: string;
}

/** Those of the configuration's bindings that are not the ones in force. */
export async function changedBindings(api: ApiClient, dir: string): Promise<WantedBinding[]> {
  const { channels = {}, tenants } = await loadConfig(dir);
  if (Object.keys(channels).length === 0) return [];
  const { me } = await api<{ me: { tenant: string } }>("{ me { tenant } }", "{}");
  if (tenants && !tenants.includes(me.tenant)) return [];
  const { channelBindings } = await api<{ channelBindings: unknown[] }>(IN_FORCE, "{}");
  return Object.entries(channels)
    .map(([channel, { connector, settings }]) => ({ channel, connector, settings }))
    .filter((wanted) => !channelBindings.some((it) => isDeepStrictEqual(it, wanted)));
}

export async function bindChannels(api: ApiClient, bindings: readonly WantedBinding[]) {
  for (const binding of bindings) {
    await api(BIND, JSON.stringify(binding)).catch((error: RequestFailure) => {
      const outcome = `The definitions are deployed, but ${binding.channel} is not bound`;
      throw new RequestFailure(error.code, `${outcome}: ${error.message}`);
    });
  }
}
