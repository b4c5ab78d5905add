import { messageOf } from "../../connectors/not-sent.js";
import { loadBinding } from "../../connectors/registry.js";
import { readRenewable } from "../../store/outbox/renewable.js";
import { cleanText } from "../../values/text.js";
import { waitAtMost } from "../wait-at-most.js";
import type { InboxServices } from "./services.js";

/** A renewal is left open for longer than it is waited for, since a grant comes only once. */
const WAIT_MS = 20_000;
const OPEN_MS = 150_000;

/** A refresh token lapses unless it is used, so those of quiet channels are used here. */
export async function renewTokens(services: InboxServices): Promise<void> {
  const { database, engine, restore, links, log } = services;
  const bindings = await readRenewable(database.pool);
  if (bindings.length === 0 || (await restore.check())) return;
  const renewals = bindings.map(async ({ tenant, ...binding }) => {
    try {
      const { connector, settings } = await loadBinding(engine.config, tenant, binding);
      const { link } = (await links()).open(tenant, settings, AbortSignal.timeout(OPEN_MS));
      const source = await connector.lapsingToken?.(link);
      if (source) await link.token(source);
    } catch (error) {
      const why = cleanText(messageOf(error), 300);
      log.warn({ tenant, channel: binding.channel, why }, "A channel's token could not be renewed");
    }
  });
  await waitAtMost(WAIT_MS, Promise.all(renewals));
}
