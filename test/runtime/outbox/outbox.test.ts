import { expect } from "chai";
import { bindChannel } from "../../../src/runtime/outbox/bind-channel.js";
import { verifyDatabase } from "../../../src/store/verify.js";
import { DEFAULT_LIMITS } from "../../../src/values/limits.js";
import { PARCELS } from "../../support/parcels.js";
import { HANG_UP, useReceivers } from "../../support/receiver.js";
import { until } from "../../support/until.js";
import { gate, refusalOf, TENANT, useInstallation } from "../installation.js";

describe("the outbox", () => {
  const site = useInstallation();
  const listen = useReceivers();
  let api;
  beforeEach(async () => {
    await site.deploy(PARCELS);
    api = await site.node();
  });

  const worker = (options?) => site.node({ handlers: {}, egressAllow: ["127.0.0.1"], ...options });
  const bind = (channel, settings, connector = "http", { engine } = api) =>
    bindChannel(
      { database: site.database, engine, limits: DEFAULT_LIMITS },
      { tenant: TENANT, actor: "test", channel, connector, settings },
    );
  const ship = (id, to = "depot") => api.publish("Ship", { id, to, text: id });
  const texts = ({ requests }) => requests.map(({ json }) => json.text);
  const alerts = async () =>
    (await site.sql("select text from waybill.alerts where live")).map((it) => it.text);
  const deliveries = () =>
    site.sql(`select d.id, state, detail, c.key::json as key from waybill.deliveries d
      join waybill.cases c on c.id = case_id order by position`);
  const reach = (...states) =>
    until(async () => {
      const rows = await deliveries();
      return String(rows.map(({ state }) => state)) === String(states) && rows;
    });
  const reconcile = ({ id, key }, finding, receipt?) =>
    api.engine.execute(
      TENANT,
      { type: "PARCEL", key },
      {
        kind: "reconcileDelivery",
        deliveryId: id,
        finding,
        receipt,
        reason: "I looked",
        actor: "olga",
      },
    );

  async function withConnector(connector, settings = {}) {
    const node = await worker();
    node.engine.config = { connectors: { own: connector } };
    await bind("CHAT", settings, "own", node);
  }

  it("commits an attempt before its request leaves, and gives the step the receipt", async () => {
    let during;
    const erp = await listen(async () => {
      [during] = await deliveries();
      return { json: { id: "INV-7" } };
    });
    await bind("ERP", { url: erp.url });
    await worker();
    await api.publish("Bill", { id: "a", amount: "12.5" });
    await site.completed();
    expect(during.detail).to.include({ attempts: 1, bindingVersion: 1 }).and.have.property("lease");
    expect(erp.requests[0].headers["idempotency-key"]).to.equal('"bill-a"');
    expect(erp.requests.map(({ json }) => json)).to.deep.equal([{ amount: "12.5" }]);
    expect((await site.facts("a")).receipt).to.equal("INV-7");
  });

  it("sends a role's alert to its owner, also that of a workflow which has failed", async () => {
    await site.deploy(
      PARCELS.replace("writes receipt,", "$& alerts to CHAT,").replace(
        "set case.receipt = invoice.receipt",
        'if amount > 0 { fail "refused" }',
      ),
    );
    const [erp, chat] = [await listen(() => ({ json: {} })), await listen(() => ({ json: {} }))];
    await Promise.all([bind("ERP", { url: erp.url }), bind("CHAT", { url: chat.url })]);
    await worker();
    await api.publish("Bill", { id: "a" });
    await reach("SENT", "SENT");
    expect(texts(chat)).to.deep.equal(["BILL failed: refused"]);
    expect(chat.requests[0].headers["waybill-to"]).to.equal("desk-lead");
    expect(await verifyDatabase(site.database)).to.deep.equal([]);
  });

  it("keeps each destination's order, across cases and workers", async () => {
    const busy = new Set();
    let overlaps = 0;
    const chat = await listen(async ({ headers: { "waybill-to": to } }) => {
      if (busy.has(to)) overlaps++;
      busy.add(to);
      await site.sql("select");
      busy.delete(to);
    });
    await bind("CHAT", { url: chat.url });
    const nodes = [await worker(), await worker(), api];
    for (let n = 0; n < 6; n++) {
      await nodes[n % 3].publish("Spread", {
        id: `p${n}`,
        first: n * 20,
        count: 20,
        destinations: 3,
      });
    }
    await reach(...Array(120).fill("SENT"));
    const got = texts(chat).map(Number);
    for (const to of [0, 1, 2]) {
      expect(got.filter((n) => n % 3 === to)).to.deep.equal(
        Array.from({ length: 40 }, (_, n) => n * 3 + to),
      );
    }
    expect(overlaps).to.equal(0);
  });

  it("waits as long as it is asked to, holding back that destination and no other", async () => {
    const chat = await listen(
      () => chat.requests.length === 1 && { status: 429, headers: { "retry-after": "2" } },
    );
    await bind("CHAT", { url: chat.url });
    await worker();
    await ship("a");
    await until(() => chat.requests.length === 1);
    await ship("b");
    await ship("c", "yard");
    const [first] = await reach("SENT", "SENT", "SENT");
    expect(texts(chat)).to.deep.equal(["a", "c", "a", "b"]);
    expect(chat.requests[2].at - chat.requests[0].at).to.be.at.least(1990);
    expect(first.detail.attempts).to.equal(2);
  });

  it("lets no channel whose destinations all hang delay another", async () => {
    const [chat, erp] = [await listen(() => gate()), await listen()];
    await bind("CHAT", { url: chat.url });
    await bind("ERP", { url: erp.url });
    await worker({ limits: { channelDestinations: 2 } });
    await api.publish("Spread", { id: "a", count: 3, destinations: 3 });
    await until(() => chat.requests.length === 2);
    await api.publish("Bill", { id: "b" });
    await reach("ACCEPTED", "ACCEPTED", "ACCEPTED", "SENT");
    expect(chat.requests).to.have.length(2);
  });

  it("fails a command that has used up its attempts, or whose address is not allowed", async () => {
    const chat = await listen(() => ({ status: 429 }));
    const erp = await listen();
    await bind("CHAT", { url: chat.url, attempts: 1 });
    await bind("ERP", { url: erp.url });
    await worker({ egressAllow: [`127.0.0.1:${chat.port}`] });
    await ship("a");
    await api.publish("Bill", { id: "b" });
    await reach("FAILED", "FAILED");
    expect((await alerts()).join())
      .to.include("HTTP 429")
      .and.include("WAYBILL_EGRESS_ALLOW");
    expect(erp.requests).to.deep.equal([]);
  });

  it("never gives up on a command whose credentials are refused", async () => {
    const chat = await listen(() => ({ status: chat.requests.length === 1 ? 401 : 200 }));
    await bind("CHAT", { url: chat.url, attempts: 1 });
    await worker();
    await ship("a");
    await until(async () => (await alerts()).join().includes("HTTP 401"));
    await reach("SENT");
  });

  describe("an UNKNOWN command", () => {
    async function doubted() {
      const chat = await listen(() => chat.requests.length === 1 && HANG_UP);
      await bind("CHAT", { url: chat.url });
      await worker();
      await ship("a");
      await ship("b");
      const [first] = await reach("UNKNOWN", "SENT");
      expect((await alerts()).join()).to.include("may or may not have been sent");
      return { chat, first };
    }

    it("lets those behind it go on, and goes again only by an audited decision", async () => {
      const { chat, first } = await doubted();
      expect(texts(chat)).to.deep.equal(["a", "b"]);
      const outcomes = await Promise.allSettled([
        reconcile(first, "RESEND"),
        reconcile(first, "RESEND"),
      ]);
      expect(outcomes.map(({ reason }) => reason?.code)).to.deep.equal([undefined, "CONFLICT"]);
      await reach("SENT", "SENT");
      expect(texts(chat)).to.deep.equal(["a", "b", "a"]);
      expect(chat.requests[2].headers["idempotency-key"]).to.equal(
        chat.requests[0].headers["idempotency-key"],
      );
      expect(await alerts()).to.deep.equal([]);

      const decision =
        "data ->> 'finding' = 'RESEND' and data ->> 'reason' = 'I looked' and actor = 'olga'";
      const restate = (state) =>
        site.sql(
          `update waybill.events set data = data::jsonb || '{"state":"${state}"}' where ${decision}`,
        );
      await restate("UNKNOWN");
      expect((await verifyDatabase(site.database)).map((it) => it.invariant).join()).to.include(
        "goes out again",
      );
      await restate("ACCEPTED");
    });

    it("is SENT on an operator's word only with a receipt", async () => {
      const { first } = await doubted();
      expect(await refusalOf(reconcile(first, "SENT"))).to.include({ code: "BAD_USER_INPUT" });
      await reconcile(first, "SENT", "m-9");
      expect((await reach("SENT", "SENT"))[0].detail.receipt).to.equal("m-9");
      expect(await refusalOf(reconcile(first, "RESEND"))).to.include({ code: "CONFLICT" });
    });

    it("keeps an awaited step waiting, until a late receipt settles it", async () => {
      const answer = gate();
      const erp = await listen(() => answer);
      await bind("ERP", { url: erp.url, timeoutSeconds: 0.3 });
      await worker();
      await api.publish("Bill", { id: "a" });
      await reach("UNKNOWN");
      expect(await site.count("waybill.tasks where state = 'WAITING_INPUT'")).to.equal(1);
      answer.open({ json: { receipt: "late" } });
      await site.completed();
      expect((await site.facts("a")).receipt).to.equal("late");
      expect(await alerts()).to.deep.equal([]);
    });

    it("is what a lost worker leaves, and a stopped one", async () => {
      const chat = await listen(({ json }) => json.text !== "b" && gate());
      await bind("CHAT", { url: chat.url });
      const doomed = await worker();
      for (const id of ["a", "b", "c"]) await ship(id);
      await until(() => chat.requests.length === 1);
      doomed.kill();
      await site.sql("delete from waybill.workers");
      const heir = await worker();
      await until(() => chat.requests.length === 3);
      await heir.engine.stop();
      await reach("UNKNOWN", "SENT", "UNKNOWN");
      expect(texts(chat)).to.deep.equal(["a", "b", "c"]);
    });

    it("is settled by asking the provider, which proves nothing by not having it", async () => {
      const [sent, asked] = [[], []];
      await withConnector({
        send({ id }) {
          sent.push(id);
          throw new Error("The line went dead");
        },
        lookUp: ({ id, payload }) => (asked.push(id), payload.text === "a" ? "found" : undefined),
      });
      await ship("a");
      await ship("b");
      await until(() => asked.length === 2);
      expect((await reach("SENT", "UNKNOWN"))[0].detail.receipt).to.equal("found");
      expect(asked).to.have.members(sent);
    });

    it("is what a connector gives with no receipt, or by failing after a request has left", async () => {
      const [open, closed] = [await listen(), await listen()];
      await closed.close();
      await withConnector({
        async send({ to }, { request }) {
          if (to === "twice")
            for (const { url } of [open, closed]) await request({ url, json: {} });
          return { state: "SENT" };
        },
      });
      await ship("a", "once");
      await ship("b", "twice");
      await reach("UNKNOWN", "UNKNOWN");
    });
  });

  it("lets an operator withdraw a command whose channel is not bound", async () => {
    const chat = await listen();
    await worker();
    await ship("a");
    await until(async () => (await deliveries())[0].detail.alertId);
    await reconcile((await deliveries())[0], "FAILED");
    await bind("CHAT", { url: chat.url });
    await ship("b");
    await reach("FAILED", "SENT");
    expect(texts(chat)).to.deep.equal(["b"]);
  });

  it("lets an operator withdraw a command that blocks its destination", async () => {
    const chat = await listen(
      ({ json }) => json.text === "a" && { status: 429, headers: { "retry-after": "3600" } },
    );
    await bind("CHAT", { url: chat.url });
    await worker();
    await ship("a");
    await ship("b");
    await until(async () => (await deliveries())[0].detail.retryAt);
    const [first, second] = await deliveries();
    expect(await refusalOf(reconcile(second, "FAILED"))).to.include({ code: "CONFLICT" });
    await reconcile(first, "FAILED");
    await reach("FAILED", "SENT");
  });

  it("keeps to a connector's pace, even when the destination has fallen idle", async () => {
    const times = [];
    await withConnector({
      pace: () => ({ burst: 2, everyMs: 700 }),
      send: () => ({ state: "SENT", receipt: times.push(Date.now()) }),
    });
    const startedAt = Date.now();
    for (const id of ["a", "b", "c"]) {
      const before = times.length;
      await ship(id);
      await until(() => times.length > before);
    }
    expect(times[2] - startedAt).to.be.at.least(700);
  });

  describe("bindings", () => {
    it("are awaited with an alert, and the first one made is taken", async () => {
      const [first, second] = [await listen(), await listen()];
      const early = await worker();
      await ship("a");
      await ship("b");
      await until(async () => (await alerts()).length === 2);
      expect(await alerts()).to.include(
        "A delivery to CHAT is waiting: the channel has no binding",
      );
      await early.engine.stop();
      await bind("CHAT", { url: first.url });
      await ship("c");
      await bind("CHAT", { url: second.url });
      await ship("d");
      await worker();
      const rows = await reach("SENT", "SENT", "SENT", "SENT");
      expect(rows.map(({ detail }) => detail.bindingVersion)).to.deep.equal([1, 1, 1, 2]);
      expect([texts(first), texts(second)]).to.deep.equal([["a", "b", "c"], ["d"]]);
      expect(await alerts()).to.deep.equal([]);
    });

    it("to a new address are not held up by the old one, while new settings keep the order", async () => {
      const down = await listen(() => ({ status: 429, headers: { "retry-after": "3600" } }));
      const up = await listen();
      await worker();
      for (const [id, settings] of Object.entries({
        a: { url: down.url },
        b: { url: down.url, timeoutSeconds: 5 },
        c: { url: up.url },
      })) {
        await bind("CHAT", settings);
        await ship(id);
      }
      await reach("ACCEPTED", "ACCEPTED", "SENT");
      await until(() => down.requests.length > 0);
      expect(texts(down)).to.deep.equal(["a"]);
    });

    it("get a version only when they change, whoever binds at once", async () => {
      const url = "http://127.0.0.1:9";
      const made = await Promise.all([1, 2, 3].map((attempts) => bind("ERP", { url, attempts })));
      expect(made.map(({ version }) => version)).to.have.members([1, 2, 3]);
      await bind("ERP", { url, to: "x" });
      expect(await bind("ERP", { to: "x", url })).to.include({ version: 4 });
    });

    it("are refused with the cause, and without quoting a secret", async () => {
      const url = "http://127.0.0.1:9";
      const stripe = { baseUrl: url, apiKeySecret: "key", currency: "VND" };
      for (const [cause, ...request] of [
        ["did you mean `ERP`", "erp", { url }],
        ["did you mean `http`", "ERP", { url }, "htp"],
        ["no connector", "ERP", {}, "constructor"],
        ["must be an object", "ERP", [url]],
        ['"token"', "ERP", { url, token: "Hunter2" }],
        ["never the secret", "ERP", { url, tokenSecret: "Hunter2" }],
        ["credentials", "ERP", { url: "http://me:Hunter2@127.0.0.1:9" }],
        ["http or https", "ERP", { url: "file:///Hunter2" }],
        ["timeoutSeconds", "ERP", { url, timeoutSeconds: 0 }],
        ["NUL", "ERP", { url, to: "\0" }],
        ['no parameter "amount"', "CHAT", stripe, "stripe"],
      ]) {
        const { code, message } = await refusalOf(bind(...request));
        expect(code).to.equal("BAD_USER_INPUT");
        expect(message).to.include(cause).and.not.include("Hunter2");
      }
      expect(await site.count("waybill.bindings")).to.equal(0);
    });
  });
});
