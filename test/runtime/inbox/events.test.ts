import { createHmac } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "chai";
import { declaredPart } from "../../../src/values/declared-part.js";
import { SIGN, WEBHOOK_SECRETS } from "../../support/webhooks.js";
import { refusalOf } from "../installation.js";
import { useInbox } from "./rig.js";

const TOKEN = WEBHOOK_SECRETS.telegram;
const BEARER = { webhookAuth: "bearer", webhookSecret: "telegram" };
const call = (body, headers: object = { authorization: `Bearer ${TOKEN}` }) => ({
  method: "POST",
  query: {},
  headers,
  body: Buffer.from(JSON.stringify(body)),
});

describe("a partner's events", () => {
  const rig = useInbox();
  const bind = (settings) =>
    rig.bind("PAYMENTS", "http", { publish: { "*": { message: "Paid" } }, ...settings });
  async function send(...webhooks) {
    for (const webhook of webhooks) {
      await rig.receive("PAYMENTS", webhook);
      await rig.drained();
    }
  }
  const amounts = async (count) => (await rig.messages(count)).map(({ amount }) => amount);
  const paid = (amount, more = {}) => ({ id: "a", amount, ...more });

  it("are each published once, in order, however they are grouped", async () => {
    await bind({});
    const [a, b, c] = [1, 2, 3].map((n) => paid(n, { eventID: `e${n}` }));
    const corrected = { ...a, amount: 4, eventUpdatedDateTime: "2026-01-02T00:00:00Z" };
    const bodies = [[a, b, a], { events: [b, c], page: 2 }, [], [corrected, c]];
    await send(...bodies.map((body, index) => SIGN.http(body, { id: `call_${index}` })));
    expect(await amounts(4)).to.deep.equal(["1", "2", "3", "4"]);
    expect(await rig.alerts()).to.deep.equal([]);
  });

  it("are told apart when two in one body are alike and have no id", async () => {
    await bind(BEARER);
    await send(call([paid(1), paid(1)]), call([paid(1), paid(1)]), call(paid(2)));
    expect(await amounts(3)).to.deep.equal(["1", "1", "2"]);
  });

  it("are known by the paths that the binding names", async () => {
    await bind({ ...BEARER, eventsPath: "page.items", idPaths: ["ref"] });
    const page = (...items) => call({ page: { items } });
    await send(page(paid(1, { ref: 1, try: 1 })), page(paid(1, { ref: 1 }), paid(2, { ref: 2 })));
    expect(await amounts(2)).to.deep.equal(["1", "2"]);
  });

  it("are not held back by a bad one, which is recorded alone", async () => {
    await bind(BEARER);
    await send(call([paid(1), 7, paid("much"), paid(2)]));
    expect(await amounts(2)).to.deep.equal(["1", "2"]);
    const texts = (await rig.records()).map(({ payload }) => payload.text);
    expect(texts).to.have.members(["7", JSON.stringify(paid("much"))]);
    expect(await rig.alerts()).to.have.length(2);
  });

  it("may have a field of their own that is called events", async () => {
    await bind(BEARER);
    await send(call(paid(1, { events: [paid(2)] })));
    expect(await amounts(1)).to.deep.equal(["1"]);
  });

  it("need the token, or the HMAC of the body", async () => {
    const body = paid(1);
    const mac = (key) => createHmac("sha256", key).update(JSON.stringify(body)).digest("hex");
    const hmac = { ...BEARER, webhookAuth: "hmac" };
    const ways = [
      [BEARER, "authorization", `bearer ${TOKEN}`],
      [{ ...BEARER, webhookHeader: "X-Api-Key" }, "x-api-key", TOKEN],
      [hmac, "notification-signature", `sha256=${mac(TOKEN)}`],
      [
        {
          ...hmac,
          webhookHeader: "X-Mac",
          webhookSecret: "wecom_key",
          webhookKeyEncoding: "base64",
        },
        "x-mac",
        mac(Buffer.from(WEBHOOK_SECRETS.wecom_key, "base64")).toUpperCase(),
      ],
    ];
    for (const [settings, name, value] of ways) {
      await bind(settings);
      for (const wrong of [undefined, "", "Bearer ", value.slice(0, -1)]) {
        const refusal = await refusalOf(rig.receive("PAYMENTS", call(body, { [name]: wrong })));
        expect(refusal.code).to.equal("UNAUTHENTICATED");
      }
      await send(call(body, { [name]: value }));
    }
    await bind({ ...hmac, webhookKeyEncoding: "hex" });
    const guessed = call(body, { "notification-signature": mac("") });
    expect((await refusalOf(rig.receive("PAYMENTS", guessed))).code).to.equal("UNAUTHENTICATED");
    expect(await amounts(1)).to.deep.equal(["1"]);
  });

  it("are read in both of DCSA's shapes by one binding", async function () {
    const folder = join(import.meta.dirname, "../../../../shared/data/dcsa");
    if (!existsSync(folder)) {
      console.log(`      skipped: DCSA's samples are not in ../shared/data/dcsa`);
      return this.skip();
    }
    const fields = {
      id: ["equipmentReference", "equipmentDetails.equipmentReference"],
      amount: ["transportCall.vessel.vesselIMONumber", "eventLocation.address.postCode"],
    };
    await bind({
      ...BEARER,
      typePath: ["eventType", "eventClassification.eventTypeCode"],
      publish: { EQUIPMENT: { message: "Paid", fields } },
    });
    const calls = ["220", "300"].map((version) =>
      call(JSON.parse(readFileSync(`${folder}/tnt-${version}-response.json`, "utf8"))),
    );
    await send(...calls, ...calls);
    expect(await rig.messages(3)).to.deep.equal(
      ["9321483", "9321483", "75001"].map((amount) => ({ id: "APZU4812090", amount })),
    );
    expect(await rig.records()).to.have.length(9);
    expect(await rig.alerts()).to.deep.equal([]);
  });

  it("can give a field from the item of a list that matches", async () => {
    const fields = { id: "references.type=EQ.value", amount: "n" };
    await bind({ ...BEARER, typePath: "n", publish: { 5: { message: "Paid", fields } } });
    const references = ["FF", "EQ"].map((type) => ({ type, value: `of ${type}` }));
    await send(call({ n: 5, references }));
    expect(await rig.messages(1)).to.deep.equal([{ id: "of EQ", amount: "5" }]);
  });

  it("lose their new fields and their empty times, at any depth", () => {
    const optional = (kind) => ({ kind: "optional", inner: { kind } });
    const struct = (types) => ({
      kind: "struct",
      fields: Object.entries(types).map(([name, type]) => ({ name, type })),
    });
    const leg = struct({ eta: optional("Instant"), note: optional("Text"), on: { kind: "Date" } });
    const given = { legs: [{ eta: "", note: "", on: "", added: { a: 1 } }], added: 1 };
    expect(declaredPart(given, struct({ legs: { kind: "list", item: leg } }), {})).to.deep.equal({
      legs: [{ note: "", on: "" }],
    });
  });
});
