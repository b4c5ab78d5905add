import { expect } from "chai";
import fc from "fast-check";
import { loadBinding } from "../../src/connectors/registry.js";
import { RECEIVING, SAYS, SIGN, WEBHOOK_SECRETS, wecomXml } from "../support/webhooks.js";

const FIELDS = { id: "Text", amount: "Decimal", count: "Int", at: "Instant", currency: "Text" };
const fieldsOf = () => Object.entries(FIELDS).map(([name, kind]) => ({ name, type: { kind } }));
const SAMPLES = { ...SAYS, stripe: (id) => ({ id, type: "payment_intent.created" }) };

/** A receiver whose link has secrets and no way to make a request. */
async function receiverOf(connector, more = {}) {
  const settings = { ...RECEIVING[connector]("http://127.0.0.1"), ...more };
  const bound = await loadBinding({}, "acme", { connector, settings });
  const link = { settings: bound.settings, secret: async (name) => WEBHOOK_SECRETS[name] };
  const call =
    (step) =>
    async (webhook, now = Date.now()) =>
      bound.connector.receiver[step]({ headers: {}, query: {}, ...webhook, now, fieldsOf }, link);
  const [verify, readAll, greet] = ["verify", "read", "greet"].map(call);
  const read = async (webhook) => [await readAll(webhook)].flat()[0];
  const fault = (...request) => verify(...request).then(() => "none", messageOf);
  return { read, greet, fault };
}
const messageOf = (error) => error.message;
const read = async (connector, event, more?) =>
  (await receiverOf(connector, more)).read(SIGN[connector](event)).catch(messageOf);

describe("a webhook's signature", () => {
  it("passes the vector of Standard Webhooks", async () => {
    const headers = {
      "webhook-id": "msg_p5jXN8AQM9LWM0D4loKWxJek",
      "webhook-timestamp": "1614265330",
      "webhook-signature": "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE=",
    };
    const webhook = { headers, body: Buffer.from('{"test": 2432232314}') };
    expect(await (await receiverOf("http")).fault(webhook, 1614265330_000)).to.equal("none");
  });

  it("passes Zalo's formula, with or without its prefix", async () => {
    const { fault } = await receiverOf("zalo");
    const body = Buffer.from(
      '{"app_id":"1001","event_name":"user_send_text","timestamp":"1700000000000"}',
    );
    const mac = "18c5c044c49248a9d1a73f2815908b364a1e3db3b18c273f535880a9ccc9b422";
    for (const given of [mac, `mac=${mac}`]) {
      const headers = { "x-zevent-signature": given };
      expect(await fault({ headers, body }, 1700000000000)).to.equal("none");
    }
  });

  it("passes WeCom's vector of a URL check", async () => {
    const { fault, greet } = await receiverOf("wecom");
    const query = {
      timestamp: "1409659589",
      nonce: "263014780",
      msg_signature: "5c45ff5e21c57e6ad56bac8758b79b1d9ac89fd3",
      echostr:
        "P9nAzCzyDtyTWESHep1vC5X9xho/qYX3Zpb4yKa9SKld1DsH3Iyt3tP3zNdtp+4RPcs8TgAE7OaBO+FZXvnaqQ==",
    };
    expect(await fault({ method: "GET", query }, 1409659589_000)).to.equal("none");
    expect(await greet({ method: "GET", query })).to.equal("1616140317555161061");
  });

  it("passes WeCom's vector of a message, and keeps its id exact", async () => {
    const { fault, read } = await receiverOf("wecom");
    const query = {
      timestamp: "1409659813",
      nonce: "1372623149",
      msg_signature: "477715d11cdb4164915debcba66cb864d751f3e6",
    };
    const Encrypt =
      "RypEvHKD8QQKFhvQ6QleEB4J58tiPdvo+rtK1I9qca6aM/wvqnLSV5zEPeusUiX5L5X/0lWfrf0QADHHhGd3QczcdCUpj911L3vg3W/sYYvuJTs3TUUkSUXxaccAS0qhxchrRYt66wiSpGLYL42aM6A8dTT+6k4aSknmPj48kzJs8qLjvd4Xgpue06DOdnLxAUHzM6+kDZ+HMZfJYuR+LtwGc2hgf5gsijff0ekUNXZiqATP7PF5mZxZ3Izoun1s4zG4LUMnvw2r+KqCKIw+3IQH03v+BCA9nMELNqbSf6tiWSrXJB3LAVGUcallcrw8V2t9EL4EhzJWrQUax5wLVMNS0+rUPA3k22Ncx4XXZS9o0MBH27Bo6BpNelZpS+/uh9KsNlY6bHCmJU9p8g7m3fVKn28H3KDYA5Pl/T8Z1ptDAVe0lXdQ2YoyyH2uyPIGHBZZIs2pDBS8R07+qN+E7Q==";
    const webhook = { query, body: Buffer.from(wecomXml({ Encrypt })) };
    expect(await fault(webhook, 1409659813_000)).to.equal("none");
    expect(await read(webhook)).to.include({
      id: "4561255354251345929",
      sender: "mycreate",
      text: "hello",
    });
  });

  it("is not looked for in XML that is large or defines entities", async () => {
    const { fault } = await receiverOf("wecom");
    const webhook = SIGN.wecom(SAYS.wecom("hi"));
    const after = (start) => fault({ ...webhook, body: Buffer.from(start + String(webhook.body)) });
    expect(await after(" ".repeat(200_000))).to.contain("is over");
    expect(await after('<!DOCTYPE xml [<!ENTITY a "b">]>')).to.contain("DOCTYPE");
  });

  it("is refused if WeCom sealed it for another company", async () => {
    const webhook = SIGN.wecom(SAYS.wecom("hi"), { corpId: "other" });
    expect(await (await receiverOf("wecom")).fault(webhook)).to.contain("another corpId");
  });

  for (const [connector, seconds] of Object.entries({
    http: 300,
    stripe: 300,
    wecom: 3600,
    zalo: 86_400,
  })) {
    it(`of ${connector} holds for ${seconds} s either way`, async () => {
      const { fault } = await receiverOf(connector);
      const at = 1_900_000_000_000;
      const webhook = SIGN[connector](SAMPLES[connector]("hi"), { at });
      for (const way of [1, -1]) {
        expect(await fault(webhook, at + way * seconds * 1000)).to.equal("none");
        expect(await fault(webhook, at + way * (seconds * 1000 + 1))).to.contain("timestamp");
      }
    });
  }

  for (const connector of ["http", "stripe", "zalo"]) {
    it(`of ${connector} fails when any bit of the body changes`, async () => {
      const { fault } = await receiverOf(connector);
      const webhook = SIGN[connector](SAMPLES[connector]("chì"));
      const property = fc.asyncProperty(
        fc.nat(webhook.body.length - 1),
        fc.nat(7),
        async (at, bit) => {
          const body = Buffer.from(webhook.body);
          body[at] ^= 1 << bit;
          expect(await fault({ ...webhook, body })).not.to.equal("none");
        },
      );
      await fc.assert(property, { seed: 2030 });
    });
  }

  for (const connector of Object.keys(RECEIVING)) {
    it(`of ${connector} cannot be left out, emptied or made up`, async () => {
      const { fault } = await receiverOf(connector);
      const webhook = SIGN[connector](SAMPLES[connector]("hi"));
      const place = connector === "wecom" ? "query" : "headers";
      const name = fc.constantFrom(...Object.keys(webhook[place]));
      const value = fc.oneof(
        fc.constantFrom(undefined, "", ["a", "b"]),
        fc.string({ minLength: 2 }),
      );
      const property = fc.asyncProperty(name, value, async (name, value) => {
        const changed = { ...webhook, [place]: { ...webhook[place], [name]: value } };
        expect(await fault(changed)).not.to.equal("none");
      });
      await fc.assert(property, { seed: 2030 });
    });
  }
});

describe("what a webhook holds", () => {
  for (const connector of Object.keys(SAYS)) {
    it(`is any text as it was written, from ${connector}`, async () => {
      const written = fc.oneof(
        fc.string({ unit: "grapheme", minLength: 1 }),
        fc.constantFrom("007", "1e3", " true ", "a &amp; <b>", "<!DOCTYPE html>"),
      );
      const property = fc.asyncProperty(written, async (text) => {
        const post = { kind: "post", sender: "ann", thread: "ann", text };
        expect(await read(connector, SAYS[connector](text))).to.include(post);
      });
      await fc.assert(property, { seed: 2030 });
    });
  }

  it("is a photo in a Zalo group, and never the account's own echo", async () => {
    const attachments = [{ type: "image", payload: { url: "http://127.0.0.1/a" } }];
    const event = {
      sender: { id: "ann" },
      recipient: { id: "g" },
      message: { message_id: "9", attachments },
    };
    expect(await read("zalo", { ...event, event_name: "user_send_group_image" })).to.deep.equal({
      kind: "post",
      id: "9",
      sender: "ann",
      thread: "g",
      text: "",
      photos: [{ source: "http://127.0.0.1/a" }],
    });
    expect(await read("zalo", { ...event, event_name: "oa_send_group_text" })).to.include({
      kind: "event",
    });
  });

  it("is the largest size of a Telegram photo, or an image sent as a file, and not an edit", async () => {
    const photo = [90, 1280, 320].map((width) => ({ file_id: `w${width}`, width }));
    const message = {
      chat: { id: -100 },
      from: { id: 7 },
      media_group_id: "5",
      caption: "BK1",
      photo,
    };
    expect(await read("telegram", { update_id: 1, message })).to.deep.equal({
      kind: "post",
      id: "1",
      sender: "7",
      thread: "-100",
      text: "BK1",
      album: "5",
      photos: [{ source: "w1280", mediaType: "image/jpeg" }],
    });
    const channel_post = { chat: { id: 1 }, document: { file_id: "f", mime_type: "image/png" } };
    const { photos } = await read("telegram", { update_id: 2, channel_post });
    expect(photos).to.deep.equal([{ source: "f", mediaType: "image/png" }]);
    const edit = await read("telegram", { update_id: 3, edited_message: message });
    expect(edit).to.deep.equal({ kind: "event", id: "3", type: "edited_message" });
  });

  it("is in the thread of its Telegram topic, which a mere reply does not have", async () => {
    const threadOf = async (more) => {
      const message = { chat: { id: -100 }, text: "a", message_thread_id: 42, ...more };
      return (await read("telegram", { update_id: 1, message })).thread;
    };
    expect(await threadOf({ is_topic_message: true })).to.equal("-100/42");
    expect(await threadOf({})).to.equal("-100");
  });

  it("is a message with every digit of its amount", async () => {
    const body =
      '{"type":"paid","data":{"id":"a","amount":12345678901234567.89,"lines":[{"n":2}]}}';
    const whole = await read("http", body, { publish: { "*": { message: "Paid" } } });
    expect(whole.payload.amount).to.equal("12345678901234567.89");
    const fields = { count: "data.lines.0.n", id: "data.constructor" };
    const picked = await read("http", body, { publish: { paid: { message: "Paid", fields } } });
    expect(picked.payload).to.deep.equal({ count: 2, id: undefined });
  });

  const paid = (currency, amount) => ({
    id: "evt_1",
    type: "payment_intent.succeeded",
    created: 1700000000,
    data: { object: { amount_received: amount, currency, metadata: { n: "3" } } },
  });
  const publishing = (fields) => ({
    publish: { "payment_intent.succeeded": { message: "Paid", fields } },
  });
  const amount = "data.object.amount_received";

  it("is Stripe's amount in the major unit, and its time as an instant", async () => {
    const settings = publishing({ amount, at: "created", count: "data.object.metadata.n" });
    for (const [currency, exact] of Object.entries({
      vnd: "150010",
      usd: "1500.1",
      kwd: "150.01",
    })) {
      const { payload } = await read("stripe", paid(currency, 150010), settings);
      expect(payload).to.deep.equal({ amount: exact, at: "2023-11-14T22:13:20.000Z", count: 3 });
    }
  });

  it("is not a payment in another currency, unless the message says which", async () => {
    const dong = (fields) =>
      read("stripe", paid("usd", 100), { currency: "VND", ...publishing(fields) });
    expect(await dong({ amount })).to.equal("it is in USD, and the binding is for VND");
    const { payload } = await dong({ amount, currency: "data.object.currency" });
    expect(payload).to.deep.equal({ amount: "1", currency: "usd" });
  });
});
