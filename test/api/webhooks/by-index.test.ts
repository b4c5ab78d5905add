import { expect } from "chai";
import { start } from "../../../src/app/index.js";
import { graphql } from "../../support/cli.js";
import { folderWith } from "../../support/folder.js";
import { freshDatabase } from "../../support/postgres.js";
import { useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { VOYAGES } from "../../support/voyages.js";
import { RECEIVING, SAYS, sendWebhook, SIGN, useSecrets } from "../../support/webhooks.js";

const GATE = `channel GATE(text: Text) { }
router GATE_ROUTER for GATE as post owner DESK {
  rule all { publish GatedIn(container: code(post.text), n: 9) }
}`;
const BIND = `mutation ($settings: JSON!) {
  bindChannel(channel: "GATE", connector: "telegram", settings: $settings) { version }
}`;

describe("messages by index, in an embedded server", () => {
  const listen = useReceivers();
  let app;
  useSecrets("default");
  before(async () => {
    const dir = folderWith({ "voyages.way": VOYAGES, "gate.way": GATE });
    app = await start({ dir, databaseUrl: await freshDatabase(), port: 0 });
  });
  after(() => app.stop());

  const send = async (message, payload) => (await app.publish({ message, payload })).dispatch;
  const logOf = async (no) => (await app.case("BOOKING", no)).facts.log;

  it("reach their cases from `app.publish`", async () => {
    expect(await send("GatedIn", { container: "x", n: 1 })).to.include({ kind: "IGNORE" });
    await send("Booked", { no: "A", voyage: "V", boxes: ["X"] });
    await send("Booked", { no: "B", voyage: "V" });
    await until(async () => (await logOf("A")).length === 1);
    expect(await send("GatedIn", { container: "x", n: 2 })).to.include({ kind: "ASSIGN" });
    expect(await send("Moved", { voyage: "v", n: 3 })).to.include({ reached: 2 });
    await until(async () => (await logOf("A")).length + (await logOf("B")).length === 4);
    expect([await logOf("A"), await logOf("B")]).to.eql([[1, 2, 3], [3]]);
  });

  it("reach their case from a webhook's router", async () => {
    await send("Booked", { no: "C", boxes: ["Y"] });
    await graphql(app, BIND, { settings: RECEIVING.telegram((await listen()).url) });
    const webhook = SIGN.telegram(SAYS.telegram("y"));
    const { status } = await sendWebhook(`${app.url}/channels/default/GATE`, webhook);
    expect(status).to.equal(200);
    await until(async () => (await logOf("C")).length > 0);
    expect(await logOf("C")).to.eql([9]);
  });
});
