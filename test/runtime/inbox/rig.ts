import { bindChannel } from "../../../src/runtime/outbox/bind-channel.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { CHATS, RECEIVING, SIGN, useSecrets } from "../../support/webhooks.js";
import { TENANT, useInstallation } from "../installation.js";

/** `CHATS` on a node that is no worker, and a local server that plays the provider. */
export function useInbox() {
  const site = useInstallation();
  const listen = useReceivers();
  useSecrets(TENANT);
  let posts = 0;
  const column = async (sql) => (await site.sql(sql)).map((row) => Object.values(row)[0]);

  const rig = {
    site,
    listen,
    api: undefined,
    provider: undefined,
    worker: (options?) =>
      site.node({ handlers: {}, egressAllow: [`127.0.0.1:${rig.provider.port}`], ...options }),
    bind(channel, connector, more = {}) {
      const settings = { ...RECEIVING[connector]?.(rig.provider.url), ...more };
      const services = { database: site.database, engine: rig.api.engine, limits: DEFAULT_LIMITS };
      return bindChannel(services, { tenant: TENANT, actor: "test", channel, connector, settings });
    },
    receive: (channel, webhook, node = rig.api) => node.engine.receive(TENANT, channel, webhook),
    /** A Standard Webhook, whose photos are paths on the provider. */
    post(channel, { photos = [], ...data }) {
      const urls = photos.map((path) => new URL(path, rig.provider.url).href);
      const event = { type: "post", data: { sender: "ann", thread: "t", photos: urls, ...data } };
      return rig.receive(channel, SIGN.http(event, { id: `post_${++posts}` }));
    },
    /** The messages, in order, once there are so many. */
    messages: (count) =>
      until(async () => {
        const found = await column(
          "select payload from waybill.dispatches where message is not null order by id",
        );
        return found.length >= count && found;
      }),
    records: () =>
      site.sql(`select payload, detail -> 'decisions' -> 0 ->> 'detail' as why
        from waybill.dispatches where message is null and kind = 'IGNORE' order by id`),
    alerts: () => column("select text from waybill.alerts order by id"),
    drained: () => until(async () => (await site.sql("select from waybill.inbox")).length === 0),
  };

  beforeEach(async () => {
    await site.deploy(CHATS, TENANT);
    rig.api = await site.node();
    rig.provider = await listen(({ path }) => photo(path));
    await Promise.all(["CHAT", "ALBUMS"].map((channel) => rig.bind(channel, "http")));
  });
  return rig;
}

export const photo = (text) => ({ headers: { "content-type": "image/jpeg" }, text });
