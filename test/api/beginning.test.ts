import { expect } from "chai";
import { replayServer } from "../support/replay.js";
import { until } from "../support/until.js";
import { PUBLISH, startApi } from "./support/api.js";

const PACK = `
case BOOKING key no { no: Code, customer: Code?, seenAs: Code?, note: Text = "" }
message Requested for BOOKING { no: Code, boxes: Int = 1, owner: Code? }
message Noted for BOOKING keep 7d { no: Code, note: Text }
message Given for BOOKING { no: Code, customer: Code }
role SHIPPER { scope BOOKING.customer  reads customer, seenAs, note  begins Requested  publishes Noted }
process EXPORT for BOOKING on failure hold {
  begin on Requested as request when request.boxes > 0 {
    set case.seenAs = case.customer
    if request.owner != null { set case.customer = request.owner }
  }
  rule note on Noted as noted { set case.note = noted.note }
  rule give on Given as given { set case.customer = given.customer }
}
case QUOTE key buyer, no { buyer: Code, no: Code }
message Asked for QUOTE { buyer: Code, no: Code }
role BUYER { scope QUOTE.buyer  begins Asked }
process QUOTING for QUOTE on failure hold { begin on Asked {} }`;

describe("a partner who may begin a case", () => {
  let api, home, acme, rival, agent;
  const partner = (...parties) => home.caller({ roles: ["SHIPPER", "BUYER"], parties });
  const factsOf = async (caller, no) =>
    (await caller.get(`{ case(type: "BOOKING", key: "${no}") { facts } }`))?.facts;
  const refusal = (caller, message, payload, more) =>
    caller.refusal(PUBLISH, { input: { message, payload, ...more } });
  const keysOf = async (caller) =>
    (await caller.get(`{ cases(type: "BOOKING") { nodes { key } } }`)).nodes.flatMap(
      (it) => it.key,
    );

  before(async () => (api = await startApi()));
  after(() => api.stop());
  beforeEach(async () => {
    home = await api.tenant(PACK);
    [acme, rival, agent] = [
      await partner("acme"),
      await partner("rival"),
      await partner("acme", "zeta"),
    ];
  });

  it("has the scope's fact set to their party before the begin rule", async () => {
    expect((await acme.publish("Requested", { no: "B1" })).dispatch.kind).to.equal("ASSIGN");
    expect(await factsOf(acme, "B1")).to.include({ customer: "ACME", seenAs: "ACME" });
    expect(await factsOf(rival, "B1")).to.equal(undefined);
  });

  it("begins a case that replays as it ran", async () => {
    await acme.publish("Requested", { no: "B1" });
    await agent.publish("Requested", { no: "B2" }, { party: "zeta", id: "r" });
    await acme.publish("Asked", { buyer: "acme", no: "Q1" });
    expect(await replayServer({ url: api.url, key: home.admin.bearer })).to.eql({
      B1: "same",
      B2: "same",
      "ACME Q1": "same",
    });
  });

  it("gets the same CONFLICT whatever is stored under the key", async () => {
    await acme.publish("Requested", { no: "OWN" });
    await rival.publish("Requested", { no: "OTHER" }, { id: "same" });
    await home.admin.publish("Noted", { no: "KEPT", note: "early" }, { id: "same" });
    for (const no of ["OWN", "OTHER", "KEPT"]) {
      const { code, message } = await refusal(acme, "Requested", { no }, { id: "same" });
      expect([code, message]).to.eql(["CONFLICT", "this key is taken"]);
    }
    expect(await factsOf(home.admin, "KEPT")).to.include({ customer: null });
  });

  it("gets the first answer to a repeat, even after the case has gone", async () => {
    const first = await acme.publish("Requested", { no: "B1" }, { id: "r" });
    await home.admin.publish("Given", { no: "B1", customer: "rival" });
    const again = await acme.publish("Requested", { no: "B1" }, { id: "r" });
    expect(again).to.eql({ ...first, duplicate: true });
    expect(await factsOf(home.admin, "B1")).to.include({ customer: "RIVAL" });
  });

  it("leaves the key free if the message begins nothing, or nothing of theirs", async () => {
    expect((await refusal(acme, "Requested", { no: "B1", boxes: 0 })).code).to.equal(
      "BAD_USER_INPUT",
    );
    expect((await refusal(acme, "Requested", { no: "B1", owner: "rival" })).code).to.equal(
      "FORBIDDEN",
    );
    expect(await keysOf(home.admin)).to.eql([]);
    await rival.publish("Requested", { no: "B1" });
    expect(await factsOf(rival, "B1")).to.include({ seenAs: "RIVAL" });
  });

  it("is the only winner of a race for a key", async () => {
    for (let round = 0; round < 10; round++) {
      const input = { message: "Requested", payload: { no: `R${round}` } };
      const answers = await Promise.all([acme, rival].map((it) => it.ask(PUBLISH, { input })));
      const codes = answers.map(({ errors }) => errors?.[0].extensions.code);
      expect(codes).to.have.members([undefined, "CONFLICT"]);
      const { customer } = await factsOf(home.admin, `R${round}`);
      expect(customer).to.equal(codes[0] ? "RIVAL" : "ACME");
    }
  });

  it("learns nothing of keys that name another party", async () => {
    await rival.publish("Asked", { buyer: "rival", no: "Q1" });
    for (const no of ["Q1", "Q2"]) {
      expect((await refusal(acme, "Asked", { buyer: "rival", no })).code).to.equal("NOT_FOUND");
    }
  });

  it("begins nothing without a party", async () => {
    expect((await refusal(await partner(), "Requested", { no: "B1" })).code).to.equal("NOT_FOUND");
  });

  describe("with several parties", () => {
    it("says whose case it begins, unless the key does", async () => {
      const payload = { no: "B1" };
      expect(await refusal(agent, "Requested", payload)).to.include({ code: "BAD_USER_INPUT" });
      expect(await refusal(agent, "Requested", payload, { party: "rival" })).to.include({
        code: "FORBIDDEN",
      });
      await agent.publish("Requested", payload, { party: "Zeta" });
      expect(await factsOf(agent, "B1")).to.include({ customer: "ZETA" });
      expect((await agent.publish("Asked", { buyer: "zeta", no: "Q" })).dispatch.kind).to.equal(
        "ASSIGN",
      );
    });

    it("sees the cases and the events of each, and no others", async () => {
      const stream = agent.subscribe(
        `subscription { events(filter: { kinds: PROCESS_STARTED }) { caseKey } }`,
      );
      await stream.ready;
      await rival.publish("Requested", { no: "R" });
      await acme.publish("Requested", { no: "A" });
      await agent.publish("Requested", { no: "Z" }, { party: "zeta" });
      expect(await keysOf(agent)).to.eql(["Z", "A"]);
      await until(() => stream.items.length === 2);
      expect(stream.items.flatMap((it) => it.caseKey)).to.eql(["A", "Z"]);
      expect(await agent.get("{ me { party parties } }")).to.eql({
        party: null,
        parties: ["acme", "zeta"],
      });
    });

    it("uses the ids of the party whose case it is, also within one batch", async () => {
      const noted = { message: "Noted", id: "n", payload: { no: "B1", note: "hello" } };
      const inputs = [{ message: "Requested", party: "zeta", payload: { no: "B1" } }, noted];
      const results = await agent.get(
        "mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { dispatch { party } } }",
        { inputs },
      );
      expect(results.map(({ dispatch }) => dispatch.party)).to.eql(["ZETA", "ZETA"]);
      expect(await (await partner("zeta")).get(PUBLISH, { input: noted })).to.include({
        duplicate: true,
      });
      const elsewhere = await refusal(agent, "Noted", noted.payload, { party: "acme" });
      expect(elsewhere.code).to.equal("NOT_FOUND");
    });

    it("gives the party to a typed mutation", async () => {
      const typed = api.as(agent.bearer, "/graphql/typed");
      await typed.get(
        `mutation { publishRequested(party: "zeta", input: { no: "B1" }) { duplicate } }`,
      );
      expect(await keysOf(await partner("zeta"))).to.eql(["B1"]);
    });
  });
});
