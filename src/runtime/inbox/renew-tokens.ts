import { messageOf } from "../../connectors/not-sent.js";
import { loadBinding } from "../../connectors/registry.js";
import { EVENTS_THREAD } from "../../kernel/messages/address.js";
import { sha256 } from "../../kernel/state/digest.js";
import { addEntries } from "../../store/inbox/entries.js";
import { readRenewable } from "../../store/outbox/renewable.js";
import { cleanText } from "../../values/text.js";
import { waitAtMost } from "../wait-at-most.js";
import type { RecordItem } from "./item.js";
import type { InboxServices } from "./services.js";

/** A renewal is left open for longer than it is waited for, since a grant comes only once. */
const WAIT_MS = 20_000;
const OPEN_MS = 150_000;

/** A refresh token lapses unless it is used, so those of quiet channels are used here. */
export async function renewTokens(services: InboxServices, onEntries: () => void): Promise<void> {
  const { database, engine, restore, links, log } = services;
  const bindings = await readRenewable(database.pool);
  if (bindings.length === 0 || (await restore.check())) return;
  const renewals = bindings.map(async ({ tenant, ...binding }) => {
    let redact = (text: string) => text;
    try {
      const { connector, settings } = await loadBinding(engine.config, tenant, binding);
      const open = (await links()).open(tenant, settings, AbortSignal.timeout(OPEN_MS));
      redact = open.redact;
      const source = await connector.lapsingToken?.(open.link);
      if (source) await open.link.token(source);
    } catch (error) {
      const { channel, version: bindingVersion } = binding;
      const why = cleanText(redact(messageOf(error)), 300);
      log.warn({ tenant, channel, why }, "A channel's token could not be renewed");
      const item = alertOf(why, engine.now());
      const entry = { key: sha256(item.id + item.why), thread: EVENTS_THREAD, item };
      await addEntries(database.pool, { tenant, channel, bindingVersion }, [entry]).then(
        onEntries,
        services.report,
      );
    }
  });
  await waitAtMost(WAIT_MS, Promise.all(renewals));
}

/** Its id is the day, so one cause raises one alert a day, however many workers meet it. */
function alertOf(cause: string, now: number): RecordItem {
  const id = new Date(now).toISOString().slice(0, 10);
  const why = `Its token could not be renewed, and Waybill tries again each hour: ${cause}`;
  return { kind: "record", id, content: "", why, alert: true, isPolled: true };
}
