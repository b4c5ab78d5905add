import { expect } from "chai";
import { databaseAway } from "../../../src/runtime/unavailable.js";
import fc from "fast-check";
import { RECEIVING, SAYS, SIGN, wecomXml } from "../../support/webhooks.js";
import { refusalOf } from "../installation.js";
import { useInbox } from "./rig.js";

describe("the inbox", () => {
  const rig = useInbox();
  const { site } = rig;

  it("takes a webhook once, however often it comes and to however many nodes at once", async () => {
    const nodes = [rig.api, await site.node()];
    const webhook = SIGN.http(SAYS.http("once"));
    const repeat = () =>
      Promise.all([0, 1, 0, 1, 0, 1].map((at) => rig.receive("CHAT", webhook, nodes[at])));
    await repeat();
    await rig.drained();
    await repeat();
    await rig.post("CHAT", { thread: "ann", text: "next" });
    expect((await rig.messages(2)).map(({ text }) => text)).to.deep.equal(["once", "next"]);
  });

  it("has stored what it acknowledges, for another node to hand over in order", async () => {
    rig.api.engine.post = () => Promise.reject(databaseAway());
    const texts = Array.from({ length: 80 }, (_, index) => String(index));
    for (const text of texts) await rig.post("CHAT", { text });
    rig.api.kill();
    await site.node();
    expect((await rig.messages(80)).map(({ text }) => text)).to.deep.equal(texts);
  });

  it("acknowledges nothing that it could not store", async () => {
    await site.sql("alter table waybill.inbox add constraint closed check (false)");
    const error = await refusalOf(rig.post("CHAT", { text: "a" })).finally(() =>
      site.sql("alter table waybill.inbox drop constraint closed"),
    );
    expect(error.message).to.contain("closed");
  });

  it("records an event once, though WeCom seals each repeat anew", async () => {
    await rig.bind("CHAT", "wecom");
    const xml = wecomXml({
      FromUserName: "ann",
      CreateTime: "1",
      MsgType: "event",
      Event: "subscribe",
    });
    for (let times = 0; times < 2; times++) await rig.receive("CHAT", SIGN.wecom(xml));
    await rig.drained();
    expect((await rig.records()).map(({ payload }) => payload.text)).to.deep.equal([xml]);
    expect(await rig.alerts()).to.deep.equal([]);
  });

  it("publishes a payment, and records with an alert one that does not fit its message", async () => {
    const fields = { id: "data.object.metadata.id", amount: "data.object.amount_received" };
    await rig.bind("PAYMENTS", "stripe", { publish: { paid: { message: "Paid", fields } } });
    const event = (id, metadata) => ({
      id,
      type: "paid",
      data: { object: { metadata, amount_received: 1999, currency: "usd" } },
    });
    for (const it of [event("evt_1", { id: "a" }), event("evt_2", {})]) {
      for (let times = 0; times < 2; times++) {
        await rig.receive("PAYMENTS", SIGN.stripe(it));
        await rig.drained();
      }
    }
    expect(await rig.messages(1)).to.deep.equal([{ id: "a", amount: "19.99" }]);
    const [record] = await rig.records();
    expect(JSON.parse(record.payload.text)).to.deep.equal(event("evt_2", {}));
    expect(await rig.alerts()).to.deep.equal([
      'A webhook to PAYMENTS was not used. Paid "evt_2" was refused: id: a value of type Text is required',
    ]);
  });

  it("says why a signed webhook is of no use", async () => {
    const publish = { deep: { message: "Paid" }, gone: { message: "Gone" } };
    await rig.bind("CHAT", "http", { publish });
    const faults = [
      ["not JSON", "could not be read"],
      [{ type: "post", data: { thread: "t" } }, "sender"],
      [{ sender: "ann", thread: "t".repeat(600) }, "WAYBILL_LIMIT_KEY_BYTES"],
      [{ sender: "ann", thread: "t", photos: Array(101).fill("") }, "WAYBILL_LIMIT_POST_PHOTOS"],
      [`{"type":"deep","data":${"[".repeat(500)}${"]".repeat(500)}}`, "WAYBILL_LIMIT_VALUE_DEPTH"],
      [{ type: "gone", data: {} }, "Gone, which is not deployed"],
    ];
    for (const [index, [body, why]] of faults.entries()) {
      await rig.receive("CHAT", SIGN.http(body, { id: `bad_${index}` }));
      await rig.drained();
      expect((await rig.alerts())[index]).to.contain(why);
    }
    expect(await site.sql("select distinct owner from waybill.alerts")).to.deep.equal([
      { owner: "desk-lead" },
    ]);
  });

  it("leaves exactly one record of whatever a provider signs", async () => {
    const odd = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom("", "\0", "\ud800", "__proto__", "x".repeat(5000), 2 ** 60, [{}]),
    );
    const parts = (value, path = []) =>
      typeof value === "object"
        ? Object.keys(value).flatMap((name) => [
            [...path, name],
            ...parts(value[name], [...path, name]),
          ])
        : [];
    const withPart = (value, [name, ...rest], part) => ({
      ...value,
      [name]: rest.length > 0 ? withPart(value[name], rest, part) : part,
    });
    const samples = {
      ...SAYS,
      stripe: () => ({ id: "1", type: "paid", data: { object: { amount: 1, currency: "usd" } } }),
      wecom: () => ({ FromUserName: "ann", MsgType: "text", MsgId: "1", Content: "hi" }),
    };
    const fields = { id: "id", amount: "data.object.amount" };
    let sent = 0;
    for (const connector of Object.keys(RECEIVING)) {
      const more = connector === "stripe" ? { publish: { paid: { message: "Paid", fields } } } : {};
      await rig.bind("PAYMENTS", connector, more);
      const places = fc.constantFrom(...parts(samples[connector]("hi")));
      const cases = fc.sample(fc.tuple(places, odd, fc.uint8Array(), fc.nat(5)), {
        seed: 2030,
        numRuns: 40,
      });
      for (const [path, part, bytes, dice] of cases) {
        // Each has an id or a content of its own, so that none is a repeat.
        const id = `n${++sent}`;
        const sample = JSON.parse(
          JSON.stringify(samples[connector]("hi")).replace(/"1"|1(?=,"message)/, `"${id}"`),
        );
        const isId = /id$/i.test(path.at(-1)) && path.length <= 2;
        const event = { ...withPart(sample, path, isId ? [part, id] : part), own: id };
        const content = connector === "wecom" ? wecomXml(stringified(event)) : event;
        const isNoise = dice === 0 && connector !== "zalo";
        const body = isNoise ? Buffer.concat([bytes, Buffer.from(id)]) : content;
        await rig.receive("PAYMENTS", SIGN[connector](body, { id }));
      }
    }
    await rig.drained();
    expect(await site.sql("select from waybill.dispatches where kind is not null")).to.have.length(
      sent,
    );
  });
});

function stringified(fields) {
  const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, textOf(value)]));
}
