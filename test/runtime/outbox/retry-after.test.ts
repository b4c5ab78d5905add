import { expect } from "chai";
import { bindChannel } from "../../../src/runtime/outbox/bind-channel.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { PARCELS } from "../../support/parcels.js";
import { useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { TENANT, useInstallation } from "../installation.js";

const THREE_DAYS_MS = 3 * 86_400_000;

describe("a provider's Retry-After", () => {
  const site = useInstallation();
  const listen = useReceivers();

  for (const [what, status, attempts] of [
    ["a send that is tried again", 429, 2],
    ["a send's last attempt", 429, 1],
    ["a send that may have been taken", 503, 2],
  ]) {
    it(`keeps its destination waiting for days, after ${what}`, async () => {
      await site.deploy(PARCELS);
      const headers = { "retry-after": String(THREE_DAYS_MS / 1000) };
      const chat = await listen(() => ({ status, headers }));
      const node = await site.node({ handlers: {}, egressAllow: ["127.0.0.1"] });
      const binding = { channel: "CHAT", connector: "http", settings: { url: chat.url, attempts } };
      await bindChannel(
        { database: site.database, engine: node.engine, limits: DEFAULT_LIMITS },
        { tenant: TENANT, actor: "test", ...binding },
      );
      const earliest = node.engine.now() + THREE_DAYS_MS;
      for (const id of ["a", "b"]) await node.publish("Ship", { id, to: "depot", text: id });
      await until(() => site.count(`waybill.destinations where due_at >= ${earliest}`));
      expect(chat.requests).to.have.length(1);
    });
  }
});
