import { expect } from "chai";
import { Clock } from "../../src/runtime/clock.js";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";
import { EVENT, everything, LOADS } from "./support/loads.js";

const FINISH = `mutation ($id: ID!, $result: JSON) {
  finishTask(id: $id, result: $result) { state assignee input result evidence { id } }
}`;
const no = "L1";

describe("a case that changes hands", () => {
  const api = useApi({ config: { handlers: { File: ({ price }) => `filed ${price as string}` } } });
  let home, a, b;
  const haulier = (party) =>
    home.caller({ subject: `secret-${party}-driver`, roles: ["HAULIER"], party });
  const give = (party) => home.admin.publish("Given", { no, haulier: party });
  const openQuote = async (caller) =>
    (await caller.get(`{ tasks(states: WAITING_INPUT, kinds: HUMAN) { nodes { id } } }`)).nodes[0]
      .id;
  const quote = async (caller, price, file?) =>
    caller.get(FINISH, { id: await openQuote(caller), result: { price, file } });
  const assign = (caller, id, name) =>
    caller.get(`mutation { assignTask(id: "${id}", assignee: "${name}") { assignee } }`);
  const authorised = ({ headers: { authorization } }) => ({ authorization });
  const download = async (caller, id) =>
    (await fetch(`${api.url}/evidence/${id}`, { headers: authorised(caller) })).status;
  async function upload(caller, body) {
    const request = { method: "POST", headers: authorised(caller), body };
    return (await (await fetch(`${api.url}/evidence`, request)).json()).id;
  }

  beforeEach(async () => {
    home = await api.tenant(LOADS);
    [a, b] = [await haulier("a"), await haulier("b")];
    await home.admin.publish("Posted", { no, haulier: "A", hint: "secret-a hint" });
  });

  it("shows nothing of the result that gave it away, and all of the new party's own work", async () => {
    const [first, file] = [await openQuote(a), await upload(a, "offer of A")];
    await assign(a, first, "secret-a-driver");
    await quote(a, "secret-a, dear", file);

    const seen = await everything(b);
    for (const hidden of ["secret-a", file, first]) expect(seen.text).not.to.include(hidden);
    expect(seen.tasks.totalCount).to.equal(1);
    expect(seen.tasks.nodes[0].input).to.eql({ lane: "north", hint: "for B", unit: "USD" });
    expect([seen.alerts.totalCount, seen.deliveries.totalCount]).to.eql([0, 0]);
    expect(seen.cases.nodes[0].processInstances[0].workflowInstances.totalCount).to.equal(1);
    expect(seen.events.nodes.map(({ kind, handover }) => handover ?? kind)).to.eql([
      "GAINED",
      "WORKFLOW_STARTED",
      "TASK_CHANGED",
    ]);
    expect(await b.get(`{ node(id: "${first}") { id } }`)).to.equal(null);
    expect((await b.refusal(FINISH, { id: first })).code).to.equal("NOT_FOUND");
    expect(await download(b, file)).to.equal(404);
    const citing = { id: await openQuote(b), result: { price: "1", file } };
    expect((await b.refusal(FINISH, citing)).message).to.include("there is no evidence");
    expect((await everything(a)).text).not.to.include(no);

    await quote(b, "fair");
    const later = await everything(b);
    expect(later.alerts.nodes.map(({ text }) => text)).to.eql(["quoted fair"]);
    expect(later.deliveries.nodes.map(({ payload }) => payload)).to.eql([{ text: "fair" }]);
    const [{ output }] = later.cases.nodes[0].processInstances[0].workflowInstances.nodes;
    expect(output).to.eql({ price: "fair", hint: "for B" });
  });

  it("gives a party that has it again its own earlier work, and not that in between", async () => {
    await quote(a, "secret-a, dear");
    await quote(b, "secret-b price", await upload(b, "offer of B"));
    await home.admin.publish("Tendered", { no, haulier: "A" });
    const seen = await everything(a);
    expect(seen.text).not.to.match(/secret-b|for B|ev_/);
    expect(seen.tasks.nodes.map(({ step, result }) => result?.price ?? step)).to.eql([
      "quote",
      "note",
      "secret-a, dear",
    ]);
    expect(seen.alerts.nodes.map(({ text }) => text)).to.eql(["quoted secret-a, dear"]);
    expect(seen.deliveries.totalCount).to.equal(1);
    expect(seen.events.nodes.flatMap(({ handover }) => handover ?? [])).to.eql(["LOST", "GAINED"]);
  });

  it("hides from everyone the time in which it was nobody's", async () => {
    await quote(a, "fair");
    await give(null);
    await home.admin.publish("Priced", { no, price: "secret-nobody" });
    for (const [party, caller] of [
      ["A", a],
      ["B", b],
    ]) {
      await home.admin.publish("Tendered", { no, haulier: party });
      expect((await everything(caller)).text).not.to.include("secret-nobody");
    }
  });

  it("gives its first party the whole of the work that was waiting for one", async () => {
    await home.admin.publish("Posted", { no: "L2", hint: "by Friday" });
    await home.admin.publish("Given", { no: "L2", haulier: "B" });
    expect((await quote(b, "fair")).input.hint).to.equal("by Friday");
    const [{ output }] = (await everything(b)).cases.nodes[0].processInstances[0].workflowInstances
      .nodes;
    expect(output).to.eql({ price: "fair", hint: "by Friday" });
  });

  it("lets the new party finish an open task, without what the earlier one was told or added", async () => {
    const [id, old] = [await openQuote(a), await upload(home.admin, "truck of A")];
    await assign(a, id, "secret-a clerk");
    await home.admin.publish("Photographed", { no, photo: old });
    await give("B");
    const fresh = await upload(home.admin, "truck of B");
    await home.admin.publish("Photographed", { no, photo: fresh });

    expect(
      (await b.get(`{ tasks(assignee: "secret-a clerk") { totalCount } }`)).totalCount,
    ).to.equal(0);
    expect([await download(b, old), await download(b, fresh)]).to.eql([404, 200]);
    expect(await quote(b, "fair")).to.eql({
      state: "SUCCEEDED",
      assignee: null,
      input: { lane: "north", hint: null, unit: "USD" },
      result: { price: "fair", file: null },
      evidence: [{ id: fresh }],
    });
    const { text } = await everything(b);
    for (const hidden of ["secret-a", old]) expect(text).not.to.include(hidden);
    await home.admin.publish("Tendered", { no, haulier: "A" });
    expect((await everything(a)).text).not.to.match(new RegExp(`fair|${fresh}`));
  });

  it("does not quote a task's earlier input in a refusal of its result", async () => {
    const why = async (caller, price) =>
      (await caller.refusal(FINISH, { id: await openQuote(caller), result: { price } })).message;
    expect(await why(a, "odd")).to.equal("mind secret-a hint");
    await give("B");
    expect(await why(b, "odd")).to.equal("The result breaks a rule of this step");
    expect(await why(b, "free")).to.equal("nothing is free");
  });

  it("shows whom the new party puts on a task that it took over", async () => {
    await give("B");
    expect(await assign(b, await openQuote(b), "bea")).to.eql({ assignee: "bea" });
    const found = await b.get(`{ tasks(assignee: "bea") { nodes { assignee } } }`);
    expect(found.nodes).to.eql([{ assignee: "bea" }]);
  });

  it("keeps an open review's candidate from the new party, also once it is approved", async () => {
    const photo = await upload(home.admin, "claim of A");
    await home.admin.publish("Checked", { no, claim: "secret-a claim", photo });
    await give("B");
    const [{ id, version }] = (await b.get("{ reviews { nodes { id version } } }")).nodes;
    const decided = await b.get(`mutation {
      decideReview(input: { id: "${id}", expectedVersion: ${version}, decision: APPROVE }) {
        decision candidate evidence { id } task { result }
      } }`);
    expect(decided).to.eql({
      decision: "APPROVE",
      candidate: null,
      evidence: [],
      task: { result: null },
    });
    expect((await everything(b)).text).not.to.include("secret-a");
  });

  it("hides what the earlier party's workflow goes on to do with their result", async () => {
    await home.deploy(
      LOADS.replace("  complete DONE(price: quote", "  task file = File(price: quote.price)\n$&")
        .replace(
          "rule dear on QUOTE.DONE as quoted when quoted.price ==",
          "rule dear when case.price ==",
        )
        .replace('start QUOTE(hint: "for B")', ""),
    );
    await home.admin.publish("Posted", { no: "L2", haulier: "A" });
    await quote(a, "secret-a, dear");
    await until(async () => (await everything(home.admin)).text.includes("filed secret-a"));
    const { text } = await everything(b);
    expect(text).to.include("L2").and.not.to.include("secret-a");
  });

  for (const [title, first, pickup] of [
    ["shows all of a workflow that was taken over before it held anything", "b", "at the yard"],
    ["shows the new party only their own results where a workflow holds both parties'", "a", null],
  ]) {
    it(title, async () => {
      const sign = async (caller, result) =>
        caller.get(FINISH, { id: await openQuote(caller), result });
      await home.admin.publish("Driving", { no });
      if (first === "a") await sign(a, "secret-a");
      await give("B");
      if (first === "b") await sign(b, pickup);
      await sign(b, "at the port");
      const [review] = (await b.get("{ reviews { nodes { id version candidate } } }")).nodes;
      expect(review.candidate).to.eql({ pickup, drop: "at the port" });
      await b.get(`mutation { decideReview(input: {
        id: "${review.id}", expectedVersion: ${review.version}, decision: APPROVE }) { id } }`);
      const { text, deliveries, cases } = await everything(b);
      expect(text).not.to.include("secret-a");
      expect(deliveries.totalCount).to.equal(pickup ? 1 : 0);
      const { output } = cases.nodes[0].processInstances[0].workflowInstances.nodes.at(-1);
      expect(output).to.eql(pickup && { proof: pickup });
    });
  }

  it("does not tell the new party that an earlier alert was resolved", async () => {
    await quote(a, "secret-a, dear");
    const [{ id }] = (await home.admin.get("{ alerts { nodes { id } } }")).nodes.slice(-1);
    const stream = b.subscribe(`subscription { events { ${EVENT} } }`);
    await stream.ready;
    await home.admin.get(`mutation { resolveAlert(id: "${id}", reason: "seen") { id } }`);
    await b.publish("Priced", { no, price: "last" });
    await until(() => stream.items.some(({ data }) => data.facts?.price === "last"));
    expect(JSON.stringify(stream.items) + (await everything(b)).text).not.to.include("secret-a");
  });

  it("follows a correction by an operator", async () => {
    await quote(a, "secret-a price");
    // The outbox may move the case's version between the two requests.
    await until(async () => {
      const { version } = await home.admin.get(`{ case(type: "LOAD", key: "L1") { version } }`);
      const { data } = await home.admin
        .ask(`mutation { correctFacts(type: "LOAD", key: "L1", reason: "secret-a left",
      expectedVersion: ${version}, facts: { haulier: "B", price: null }) { version } }`);
      return data;
    });
    const { text, cases } = await everything(b);
    expect(cases.nodes).to.have.length(1);
    expect(text).not.to.include("secret-a");
  });

  it("is divided by a scope that is deployed after it has changed hands", async () => {
    await home.deploy(LOADS.replace("scope LOAD.haulier, ", ""));
    await quote(a, "secret-a, dear");
    expect((await everything(b)).text).to.include("secret-a, dear");
    await home.deploy(LOADS);
    const { text } = await everything(b);
    expect(text).to.include("for B").and.not.to.include("secret-a");
  });

  it("refuses the earlier party when a timer that is due gives it away first", async () => {
    const id = await openQuote(a);
    await home.admin.publish("Lapsing", { no });
    const now = Reflect.get(Clock.prototype, "now");
    Clock.prototype.now = function () {
      return now.call(this) + 3_700_000;
    };
    const refusal = await a
      .refusal(FINISH, { id, result: { price: "secret-a price" } })
      .finally(() => (Clock.prototype.now = now));
    expect(refusal.code).to.equal("NOT_FOUND");
  });

  describe("tells", () => {
    it("each party's stream of events, live and from a cursor, and no one else's", async () => {
      const c = await haulier("c");
      const query = `subscription ($after: String) { events(after: $after) { processInstanceId ${EVENT} } }`;
      const after = await a.get("{ cursor }");
      const follow = () => [a, b, c].map((caller) => caller.subscribe(query, { after }));
      const live = follow();
      await Promise.all(live.map(({ ready }) => ready));
      await quote(a, "secret-a, dear");
      await home.admin.publish("Posted", { no: "L2", haulier: "C" });
      for (const [ofA, ofB, ofC] of [live, follow()]) {
        await until(() => ofA.items.length > 0 && ofB.items.length > 2 && ofC.items.length > 0);
        expect(ofA.items).to.eql([
          {
            kind: "FACTS_CHANGED",
            handover: "LOST",
            caseKey: [no],
            data: { facts: {} },
            actor: null,
            processInstanceId: null,
            taskId: null,
            task: null,
            case: null,
          },
        ]);
        expect(ofB.items[0]).to.deep.include({
          handover: "GAINED",
          data: { facts: { price: null } },
        });
        expect(JSON.stringify(ofB.items)).not.to.include("secret-a");
        expect(JSON.stringify(ofC.items)).not.to.include(no);
      }
    });

    it("those who watch it, though they do not read the fact that moved it", async () => {
      const watch = (caller) => {
        const typed = api.as(caller.bearer, "/graphql/typed");
        return [
          caller.subscribe(`subscription { caseChanged(type: "LOAD", key: "L1") { key } }`),
          typed.subscribe(`subscription { loadChanged(no: "L1") { key } }`),
          typed.subscribe(`subscription { loadChanged { key } }`),
        ];
      };
      const [ofA, ofB] = [watch(a), watch(b)];
      await Promise.all([...ofA, ...ofB].map(({ ready }) => ready));
      await until(() => ofA[0].items.length > 0 && ofA[1].items.length > 0);
      const lose = (streams) => until(() => streams.every(({ error }) => error));
      const have = (streams, counts) =>
        until(() => streams.every(({ items }, at) => items.length === counts[at]));
      await give("B");
      await Promise.all([lose(ofA), have(ofB, [1, 1, 1])]);
      await give("A");
      await Promise.all([lose(ofB), have(ofA, [2, 2, 1])]);
      for (const { error } of [...ofA, ...ofB]) {
        expect(error).to.eql({
          code: "NOT_FOUND",
          message: 'the LOAD case ["L1"] is no longer yours',
        });
      }
    });
  });
});
