import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import shipment from "../../dsl/shipment/waybill.config.js";
import { PROVIDERS, SECRETS } from "../connectors/providers.js";
import { startStack } from "../executors/stack.js";
import { ROOT } from "../support/cli.js";
import { answer, startModelServer } from "../support/model-server.js";
import { useReceivers } from "../support/receiver.js";
import { until } from "../support/until.js";
import {
  RECEIVING,
  SAYS,
  sendWebhook,
  SIGN,
  useSecrets,
  WEBHOOK_SECRETS,
} from "../support/webhooks.js";

/** As it ships, but for the album's window. */
function shipmentPack() {
  const folder = join(ROOT, "dsl/shipment");
  const names = readdirSync(folder).filter((name) => name.endsWith(".way"));
  const texts = names.map((name) => readFileSync(join(folder, name), "utf8"));
  return texts.join("\n").replace("album 90s", "album 1s");
}

const ASKING = `
case BOOKING key no { no: Code }
message StatusAsked for BOOKING { no: Code }
role DESK { owner "desk-lead" }
channel CHAT(text: Text) { }
type Intent { no: Code? }
skill Classify(text: Text) -> Intent { executor ai }
router CHAT_ROUTER for CHAT as post owner DESK {
  rule question ask intent = Classify(text: post.text) {
    if intent.no != null { publish StatusAsked(no: intent.no) } else { ignore "small talk" }
  }
}
process ANSWERING for BOOKING on failure hold { begin on StatusAsked { complete } }`;

describe("channels on a server", () => {
  const listen = useReceivers();
  let stack;
  useSecrets("default", { ...SECRETS, ...WEBHOOK_SECRETS });
  before(() => (process.env.WAYBILL_EGRESS_ALLOW = "127.0.0.1"));
  after(() => delete process.env.WAYBILL_EGRESS_ALLOW);
  afterEach(() => stack.stop());

  async function deliver(channel, webhook) {
    const { status } = await sendWebhook(`${stack.app.url}/channels/default/${channel}`, webhook);
    expect(status).to.equal(200);
  }

  /** A provider that takes every authorised command, and serves photos. */
  async function standIn(name) {
    const provider = PROVIDERS[name];
    const taken = [];
    const { url } = await listen(async (request) => {
      const { path } = request;
      if (path.endsWith(".jpg")) return { headers: { "content-type": "image/jpeg" }, text: path };
      if (path === provider.tokenPath) return { json: await provider.grant(request, 0) };
      if (!provider.isAuthorised(request, "access-1")) return provider.stale;
      taken.push(request.json);
      return provider.success;
    });
    const binding = (more = {}) => ({
      connector: name,
      settings: { ...provider.settings(url), ...more },
    });
    return { url, taken, binding };
  }

  it("take the shipment pack from a signed album, through review, to the chat, the ERP and the sheet", async () => {
    const [zalo, odoo, sheets] = await Promise.all(["zalo", "odoo", "sheets"].map(standIn));
    const fields = {
      bookingNo: "data.object.metadata.bookingNo",
      invoiceNo: "data.object.metadata.invoiceNo",
      amount: "data.object.amount_received",
    };
    const publish = { "payment_intent.succeeded": { message: "PaymentReceived", fields } };
    const channels = {
      DEPOT_GROUP: zalo.binding({ webhookSecret: "zalo", to: "depot" }),
      CUSTOMER_CHAT: zalo.binding({ audience: "user" }),
      ERP: odoo.binding(),
      LEDGER: sheets.binding(),
      PAYMENTS: {
        connector: "stripe",
        settings: { ...RECEIVING.stripe((await listen()).url), publish },
      },
    };
    stack = await startStack(shipmentPack(), { ...shipment, channels });
    const booking = {
      customer: "An Phát",
      customerThread: "u1",
      terms: "CREDIT",
      containerCount: 1,
    };
    const payload = { ...booking, bookingNo: "BK1", cutOff: "2999-01-01T00:00:00Z" };
    await stack.app.publish({ message: "BookingConfirmed", payload });

    const album = Object.entries({ door: "bk 1 CSQU3054383 seal AB12", side: "TEXU3070079" }).map(
      ([name, text]) =>
        SIGN.zalo({
          event_name: "user_send_group_image",
          sender: { id: "ann" },
          recipient: { id: "depot" },
          message: {
            msg_id: name,
            text,
            attachments: [{ type: "image", payload: { url: `${zalo.url}/${name}.jpg` } }],
          },
        }),
    );
    for (const webhook of [...album, ...album]) await deliver("DEPOT_GROUP", webhook);

    const reviews = "{ reviews { nodes { id version candidate evidence { url } } } }";
    const review = await until(async () => (await stack.data(reviews)).nodes[0]);
    expect(review.candidate).to.deep.equal({ containerNo: "CSQU3054383", sealNo: "AB12" });
    const photos = await Promise.all(
      review.evidence.map(async ({ url }) => (await fetch(url)).text()),
    );
    expect(photos).to.deep.equal(["/door.jpg", "/side.jpg"]);
    expect((await stack.app.case("BOOKING", ["BK1"])).facts.containers).to.deep.equal([]);
    await stack.data(
      "mutation ($input: DecideReviewInput!) { decideReview(input: $input) { id } }",
      {
        input: { id: review.id, expectedVersion: review.version, decision: "APPROVE" },
      },
    );

    const metadata = { bookingNo: "BK1", invoiceNo: "INV-BK1" };
    const object = { amount_received: 4_500_000, currency: "vnd", metadata };
    await deliver(
      "PAYMENTS",
      SIGN.stripe({ id: "evt_1", type: "payment_intent.succeeded", data: { object } }),
    );

    const sent = "{ deliveries(states: [SENT]) { totalCount } }";
    await until(async () => (await stack.data(sent)).totalCount === 3);
    expect(zalo.taken).to.deep.equal([
      { recipient: { user_id: "u1" }, message: { text: "Container CSQU3054383, seal AB12." } },
    ]);
    expect(odoo.taken).to.have.length(1);
    expect(odoo.taken[0].vals_list[0]).to.include({
      invoiceNo: "INV-BK1",
      customer: "An Phát",
      amount: 4_500_000,
    });
    expect(sheets.taken.map(({ values }) => values[0].slice(1))).to.deep.equal([
      ["BK1", "INV-BK1", 4_500_000],
    ]);
    expect((await stack.data("{ alerts { nodes { text } } }")).nodes).to.deep.equal([]);
  });

  it("record what a router's model made of each post, with the model's metadata", async () => {
    const model = await startModelServer([answer({ no: "bk1" }), answer({ no: null })]);
    try {
      stack = await startStack(ASKING, {
        models: { default: { baseUrl: model.baseUrl, model: "local" } },
        channels: { CHAT: { connector: "http", settings: RECEIVING.http() } },
      });
      const query = "{ dispatches { nodes { message kind reason detail releaseNumber model } } }";
      const decided = async (text, kind) => {
        await deliver("CHAT", SIGN.http(SAYS.http(text), { id: kind }));
        return until(async () => (await stack.data(query)).nodes.find((it) => it.kind === kind));
      };
      const asked = await decided("where is bk1?", "ASSIGN");
      const ignored = await decided("good morning", "IGNORE");
      expect(asked).to.include({ message: "StatusAsked", releaseNumber: 1 });
      expect(ignored).to.include({
        message: null,
        reason: "NO_ROUTE",
        detail: "small talk",
        releaseNumber: 1,
      });
      for (const dispatch of [asked, ignored])
        expect(dispatch.model).to.include({ profile: "default", model: "local" });
    } finally {
      await model.close();
    }
  });
});
