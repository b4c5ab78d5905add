import { expect } from "chai";
import { useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { CHATS, RECEIVING, SAYS, sendWebhook, SIGN, useSecrets } from "../../support/webhooks.js";
import { useApi } from "../support/api.js";

const BIND = `mutation ($channel: String!, $connector: String!, $settings: JSON!) {
  bindChannel(channel: $channel, connector: $connector, settings: $settings) { version }
}`;

describe("/channels/TENANT/CHANNEL", () => {
  const api = useApi({ limits: { webhookBytes: 10_000 } });
  const listen = useReceivers();
  let admin;
  useSecrets("hooked");
  before(async () => ({ admin } = await api.tenant(CHATS, "hooked")));

  async function bind(connector, more = {}) {
    const settings = { ...RECEIVING[connector]((await listen()).url), ...more };
    await admin.get(BIND, { channel: "CHAT", connector, settings });
  }
  const send = (webhook, path = "hooked/CHAT") =>
    sendWebhook(`${api.url}/channels/${path}`, webhook);
  const dispatches = async () =>
    (
      await admin.get(
        "{ dispatches { nodes { message payload kind reason detail releaseNumber } } }",
      )
    ).nodes;

  for (const [index, connector] of Object.keys(SAYS).entries()) {
    it(`takes a post from ${connector} to its router`, async () => {
      await bind(connector);
      const text = `chì ${index}`;
      const event = JSON.parse(JSON.stringify(SAYS[connector](text)).replaceAll("ann", connector));
      expect(await send(SIGN[connector](event))).to.deep.equal({ status: 200, text: "" });
      const heard = await until(async () =>
        (await dispatches()).find((it) => it.payload.text === text),
      );
      expect(heard).to.include({ message: "Heard", releaseNumber: 1 });
      expect(heard.payload.thread).to.equal(`CHAT:${connector}`);
    });
  }

  it("answers 204 to DCSA's sender once its call is verified, and to any HEAD", async () => {
    await bind("http");
    const signed = SIGN.http(SAYS.http("from a carrier"));
    const subscription = { "Subscription-ID": "7" };
    const headers = { ...signed.headers, ...subscription };
    expect((await send({ ...signed, headers })).status).to.equal(204);
    expect((await send({ ...signed, headers: subscription })).status).to.equal(401);
    for (const path of ["hooked/CHAT", "nobody/NOTHING"]) {
      expect((await fetch(`${api.url}/channels/${path}`, { method: "HEAD" })).status).to.equal(204);
    }
  });

  it("answers WeCom's URL check with the bare message", async () => {
    await bind("wecom");
    const check = SIGN.wecom("1616140317555161061", { method: "GET" });
    expect(await send(check)).to.deep.equal({ status: 200, text: "1616140317555161061" });
  });

  it("records an event that is no post, and keeps it out of the channel's posts", async () => {
    await bind("zalo");
    expect((await send(SIGN.zalo({ event_name: "user_seen_message" }))).status).to.equal(200);
    const record = await until(async () => (await dispatches()).find((it) => it.message === null));
    expect(record).to.include({ kind: "IGNORE", reason: "NO_ROUTE", releaseNumber: 1 });
    expect(record.detail).to.contain('"user_seen_message" is not a post');
    expect(JSON.stringify(await admin.get('{ posts(channel: "CHAT") { text } }'))).not.to.contain(
      "seen",
    );
  });

  it("gives one answer to a wrong signature, a missing secret, and an unknown tenant or channel", async () => {
    const signed = SIGN.telegram({ ...SAYS.telegram("unwanted"), update_id: 99 });
    await bind("telegram");
    const answers = [
      await send({ ...signed, headers: { "x-telegram-bot-api-secret-token": "no" } }),
    ];
    for (const path of ["nobody/CHAT", "hooked/NOTHING", "hooked/ALBUMS", "hooked/%00"]) {
      answers.push(await send(signed, path));
    }
    for (const webhookSecret of [undefined, "not_set"]) {
      await bind("telegram", { webhookSecret });
      answers.push(await send(signed), await send({ ...signed, headers: {} }));
    }
    expect(answers[0].status).to.equal(401);
    for (const answer of answers) expect(answer).to.deep.equal(answers[0]);
    const { rows } = await api.database.pool.query(`
      select from waybill.inbox where item::text like '%unwanted%'
      union all select from waybill.dispatches where payload::text like '%unwanted%'`);
    expect(rows).to.have.length(0);
  });

  it("refuses a body past its limit, by name", async () => {
    const { status, text } = await send(SIGN.http("x".repeat(10_001)));
    expect(status).to.equal(413);
    expect(text).to.contain("WAYBILL_LIMIT_WEBHOOK_BYTES");
  });
});
