import { expect } from "chai";
import { waybill } from "../support/cli.js";
import { until } from "../support/until.js";
import { VOYAGES } from "../support/voyages.js";
import { DEPLOY, PUBLISH, useApi } from "./support/api.js";

const FIELDS = "id kind reason reached detail keptUntil messageId case { key }";
const SEND = `mutation ($input: PublishInput!) { publish(input: $input) { dispatch { ${FIELDS} } } }`;
const REDIRECT = `mutation ($id: ID!, $key: [String!]!) {
  redirectMessage(id: $id, key: $key, reason: "the terminal rang") { ${FIELDS} }
}`;

describe("messages by index, through the API", () => {
  const api = useApi();
  let home, admin;
  const partner = (...parties) => home.caller({ roles: ["SHIPPER"], parties });
  const send = async (caller, message, payload, more = {}) =>
    (await caller.get(SEND, { input: { message, payload, ...more } })).dispatch;
  const book = (no, customer, boxes = ["X"]) =>
    admin.publish("Booked", { no, customer, boxes, voyage: "V" });
  const logOf = async (no) =>
    (await admin.get(`{ case(type: "BOOKING", key: "${no}") { facts } }`)).facts.log;
  const gateIn = (caller, n, more?) => send(caller, "GatedIn", { container: "X", n }, more);

  beforeEach(async () => {
    home = await api.tenant(VOYAGES);
    admin = home.admin;
  });

  it("finds only a partner's own cases, and tells them nothing of others", async () => {
    const acme = await partner("acme");
    await book("R1", "rival");
    await book("R2", "rival");
    const none = { kind: "IGNORE", reason: "NO_MATCH", reached: 0, detail: null, case: null };
    expect(await gateIn(acme, 1, { id: "same" })).to.include(none);
    expect(await send(acme, "Moved", { voyage: "V", n: 2 })).to.include(none);
    await book("R3", "rival");
    await book("A", "acme");
    expect(await send(acme, "Moved", { voyage: "V", n: 3 })).to.deep.include({
      reached: 1,
      case: { key: ["A"] },
    });
    expect(await send(admin, "Moved", { voyage: "V", n: 4 })).to.include({
      reached: 4,
      case: null,
    });
    expect(await gateIn(await partner("rival"), 5, { id: "same" })).to.include({
      reason: "AMBIGUOUS",
      detail: null,
    });
    expect([await logOf("A"), await logOf("R3")]).to.eql([[1, 3, 4], [4]]);
  });

  it("asks a caller with several parties whose id a message has", async () => {
    const agent = await partner("acme", "zeta");
    await book("Z", "zeta");
    const input = { message: "GatedIn", payload: { container: "X", n: 1 }, id: "g" };
    expect((await agent.refusal(PUBLISH, { input })).message).to.match(/^party: /);
    expect(await gateIn(agent, 1, { id: "g", party: "zeta" })).to.include({
      reached: 1,
      messageId: "g",
    });
    await gateIn(agent, 2);
    expect(await logOf("Z")).to.eql([1, 2]);
  });

  it("shows a kept message as the case that took it has it", async () => {
    const { id, keptUntil } = await gateIn(admin, 1, { id: "g" });
    expect(keptUntil).to.be.a("string");
    await book("A", "acme");
    const taken = { kind: "ASSIGN", reached: 1, case: { key: ["A"] } };
    expect(
      await admin.get(`{ node(id: "${id}") { ... on Dispatch { ${FIELDS} } } }`),
    ).to.deep.include(taken);
    expect(
      await admin.get(`{ dispatch(type: "BOOKING", key: "A", messageId: "g") { ${FIELDS} } }`),
    ).to.deep.include(taken);
    expect((await admin.get("{ dispatches(kinds: [IGNORE]) { totalCount } }")).totalCount).to.equal(
      0,
    );
  });

  it("takes one from the typed schema, a router and a CSV file, and redirects on the command line", async () => {
    await home.deploy(`${VOYAGES}
      channel CHAT(text: Text) {}
      router GATE for CHAT as post owner DESK {
        rule gate when true { publish GatedIn(container: code(post.text), n: 2) }
      }`);
    await book("A", "acme");
    const typed = api.as(admin.bearer, "/graphql/typed");
    await typed.get(`mutation { publishGatedIn(input: { container: "X", n: 1 }) { duplicate } }`);
    const post = `{ channel: "CHAT", id: "p", sender: "ann", thread: "gate", text: "x" }`;
    await admin.get(`mutation { post(input: ${post}) { id } }`);
    const posts = `{ posts(channel: "CHAT") { dispatch { case { key } } } }`;
    expect(await until(async () => (await admin.get(posts))[0].dispatch)).to.eql({
      case: { key: ["A"] },
    });

    const env = { WAYBILL_URL: api.url, WAYBILL_KEY: admin.bearer };
    await waybill(["publish", "-", "--message", "GatedIn"], { env, input: "container,n\nX,3\n" });
    await send(admin, "GatedIn", { container: "Y", n: 4 }, { id: "g" });
    const words = ["--id", "g", "--by", "container=y", "--reason", "a typo"];
    const { stdout, stderr } = await waybill(["case", "redirect", "BOOKING", "A", ...words], {
      env,
    });
    expect(stdout + stderr).to.equal("GatedIn went to BOOKING A: ASSIGN\n");
    expect(await logOf("A")).to.eql([1, 2, 3, 4]);
  });

  it("refuses a deploy whose index would miss a live case", async () => {
    await book("A", "acme", []);
    const text = VOYAGES.replace(
      "index voyage",
      "index share = 1 / count(case.boxes)\n  index voyage",
    );
    const { diagnostics } = await admin.get(DEPLOY, { files: [{ path: "pack.way", text }] });
    expect(diagnostics[0].message).to.equal(
      "the index `share` cannot be worked out for some live BOOKING cases",
    );
  });

  it("lists the messages that were ambiguous, and those that are still kept", async () => {
    await book("A", "acme");
    await book("B", "acme");
    const ambiguous = await gateIn(admin, 1);
    const kept = await send(admin, "GatedIn", { container: "Y", n: 2 });
    const listed = async (filter) =>
      (await admin.get(`{ dispatches(${filter}) { nodes { id } } }`)).nodes.map(({ id }) => id);
    expect(await listed("reasons: AMBIGUOUS")).to.eql([ambiguous.id]);
    expect(await listed("reasons: AMBIGUOUS, kinds: ASSIGN")).to.eql([]);
    expect(await listed("kept: true, reasons: NO_MATCH")).to.eql([kept.id]);
    expect(await listed("kept: false"))
      .to.not.include(kept.id)
      .and.have.length.above(1);
    await book("C", "acme", ["Y"]);
    await until(async () => !(await listed("kept: true")).includes(kept.id));
  });

  it("redirects an ambiguous message once, closes its alert, and audits who did it and why", async () => {
    await book("A", "acme");
    await book("B", "acme");
    const { id, detail } = await gateIn(admin, 1);
    expect(detail).to.equal('container "X" is on 2 BOOKING cases (A, B)');
    expect(await admin.refusal(REDIRECT, { id, key: ["NONE"] })).to.include({ code: "NOT_FOUND" });
    expect(await admin.get(REDIRECT, { id, key: ["b"] })).to.deep.include({
      kind: "ASSIGN",
      case: { key: ["B"] },
    });
    expect(await admin.refusal(REDIRECT, { id, key: ["A"] })).to.include({
      code: "CONFLICT",
      message: "GatedIn cannot be redirected: it was redirected to BOOKING B",
    });
    expect([await logOf("A"), await logOf("B")]).to.eql([[], [1]]);
    expect((await admin.get("{ alerts { totalCount } }")).totalCount).to.equal(0);
    const filter = `{ kinds: [MESSAGE_REDIRECTED], caseType: "BOOKING" }`;
    const { nodes } = await admin.get(`{ events(filter: ${filter}) { nodes { actor data } } }`);
    expect(nodes.map(({ actor, data }) => [actor, data.reason])).to.eql([
      ["root", "the terminal rang"],
    ]);
  });

  it("takes a redirected message off offer, whether it had a key or a value", async () => {
    await book("A", "acme", []);
    for (const { id } of [
      await gateIn(admin, 1),
      await send(admin, "Noted", { no: "TYPO", n: 2 }),
    ]) {
      await admin.get(REDIRECT, { id, key: ["A"] });
    }
    await book("TYPO", "acme");
    expect([await logOf("A"), await logOf("TYPO")]).to.eql([[1, 2], []]);
  });
});
