import { expect } from "chai";
import { PUBLISH, useApi } from "./support/api.js";
import { PACK, SECRET } from "./support/pack.js";

const CUT_OFF = "2030-01-01T00:00:00Z";
const EVERYTHING = `{
  cases { nodes { facts events(first: 500) { nodes { kind actor data } }
    processInstances { state reason workflowInstances { nodes { workflow state output reason
      tasks { nodes { input result error waitToken executions { error } delivery { payload } } } } } } } }
  tasks { nodes { step input result error } }
  alerts(open: null) { nodes { text } }
  deliveries { nodes { payload } }
  dispatches { nodes { payload } }
  events(first: 500) { nodes { kind data task { input } } }
}`;
const keysOf = ({ nodes }) => nodes.map(({ key }) => key[0]);

describe("a role's members", () => {
  const api = useApi();
  let home, shipper, desk;
  beforeEach(async () => {
    home = await api.tenant();
    shipper = await home.caller({ subject: "sam", roles: ["SHIPPER"], party: "acme" });
    desk = await home.caller({ subject: "dana", roles: ["DESK"] });
  });

  it("see only their party's cases, in pages and in counts", async () => {
    for (const [no, customer] of [
      ["A1", "acme"],
      ["R1", "rival"],
      ["A2", "acme"],
      ["E1", ""],
      ["A3", "acme"],
    ]) {
      await home.admin.publish("Opened", { no, customer });
    }
    const query = `query ($after: String) {
      cases(first: 2, after: $after) { totalCount nodes { key } pageInfo { hasNextPage endCursor } }
    }`;
    const first = await shipper.get(query);
    const second = await shipper.get(query, { after: first.pageInfo.endCursor });
    expect([keysOf(first), keysOf(second), first.totalCount]).to.deep.equal([
      ["A3", "A2"],
      ["A1"],
      3,
    ]);
    expect(second.pageInfo.hasNextPage).to.equal(false);
    const nobody = await home.caller({ roles: ["SHIPPER"], party: "" });
    expect((await nobody.get(query)).totalCount).to.equal(0);
  });

  it("read the facts of each role that they hold on a case, and of no other", async () => {
    await home.admin.publish("Opened", { no: "A1", customer: "acme", price: 5 });
    await home.admin.publish("Opened", { no: "R1", customer: "rival", price: 5 });
    const both = await home.caller({ roles: ["AGENT", "DESK"], party: "acme" });
    expect((await both.get("{ cases { nodes { facts } } }")).nodes).to.deep.equal([
      { facts: { no: "R1", customer: "rival", cutOff: null } },
      { facts: { no: "A1", customer: "acme", cutOff: null, price: "5" } },
    ]);
    expect(
      keysOf(await both.get("{ cases(facts: { price: 5 }) { nodes { key } } }")),
    ).to.deep.equal(["A1"]);
  });

  it("cannot tell a fact or a type that they do not read from one that does not exist", async () => {
    const filter = (fact) => shipper.refusal(`{ cases(facts: { ${fact}: "x" }) { totalCount } }`);
    const [hidden, unknown] = [await filter("margin"), await filter("nonsense")];
    expect(JSON.stringify(hidden).replaceAll("margin", "nonsense")).to.equal(
      JSON.stringify(unknown),
    );
    expect(await desk.get(`{ case(type: "ACCOUNT", key: ["too", "long"]) { id } }`)).to.equal(null);
  });

  it("find a hidden fact nowhere, also once it is in a reason", async () => {
    await home.book("A1");
    await home.admin.get(`mutation { claimTasks(skills: "Weigh") { taskId } }`);
    await home.admin.publish("Paid", { no: "A1" });
    await home.admin.publish("Withdrawn", { no: "A1" });
    expect(JSON.stringify(await home.admin.ask(EVERYTHING))).to.include(`withdrawn at ${SECRET}`);
    for (const member of [shipper, desk]) {
      const { data, errors } = await member.ask(EVERYTHING);
      expect(errors).to.equal(undefined);
      expect(data.cases.nodes[0].processInstances[0].state).to.equal("CANCELLED");
      expect(data.events.nodes.map(({ kind }) => kind)).to.include("PROCESS_CANCELLED");
      expect(JSON.stringify(data)).not.to.include(SECRET);
    }
  });

  it("see why their own workflow failed", async () => {
    const { workflows } = await home.book("A1");
    await home.admin.publish("Paid", { no: "A1" });
    const finance = await home.caller({ roles: ["FINANCE"] });
    const query = `{ node(id: "${workflows.BILL}") { ... on WorkflowInstance { state reason } } }`;
    expect(await finance.get(query)).to.deep.equal({
      state: "FAILED",
      reason: `paid, at ${SECRET}`,
    });
    expect(await desk.get(query)).to.deep.equal({ state: "FAILED", reason: null });
  });

  it("are not told that a fact which they do not read has changed", async () => {
    await home.admin.publish("Opened", { no: "A1", customer: "acme" });
    await home.admin.publish("MarginSet", { no: "A1", margin: SECRET });
    await home.admin.publish("CutOffMoved", { no: "A1", cutOff: CUT_OFF });
    const page = await shipper.get(`{ events(filter: { kinds: FACTS_CHANGED }, first: 1) {
      nodes { data } pageInfo { hasNextPage } } }`);
    expect(page).to.deep.equal({
      nodes: [{ data: { facts: { cutOff: CUT_OFF } } }],
      pageInfo: { hasNextPage: false },
    });
  });

  it("see what is added to a long list only if they read it", async () => {
    const tags = Array.from({ length: 101 }, (_, index) => `tag ${index}`);
    await home.admin.publish("Opened", { no: "A1", customer: "acme", tags: tags.slice(0, 100) });
    const { version } = await home.admin.get(`{ case(type: "BOOKING", key: "A1") { version } }`);
    await home.admin.get(
      `mutation ($facts: JSON!) { correctFacts(type: "BOOKING", key: "A1", facts: $facts,
        expectedVersion: ${version}, reason: "one more") { version } }`,
      { facts: { tags } },
    );
    const query = `{ events(filter: { kinds: FACTS_CHANGED }) { nodes { data } } }`;
    const [seen, unseen] = await Promise.all([shipper.get(query), desk.get(query)]);
    expect(seen.nodes.at(-1).data).to.eql({ facts: {}, appended: { tags: ["tag 100"] } });
    expect(unseen.nodes).to.eql([{ data: { facts: { customer: "acme" } } }]);
  });

  it("publish only to their own cases, and cannot probe for others'", async () => {
    await home.admin.publish("Opened", { no: "A1", customer: "acme" });
    await home.admin.publish("Opened", { no: "R1", customer: "rival" }, { id: "taken" });
    const input = (no, id?) => ({
      input: { message: "CutOffMoved", id, payload: { no, cutOff: CUT_OFF } },
    });
    expect((await shipper.get(PUBLISH, input("a1"))).dispatch.kind).to.equal("ASSIGN");
    const absent = await shipper.refusal(PUBLISH, input("X1"));
    expect(absent.code).to.equal("NOT_FOUND");
    expect(await shipper.refusal(PUBLISH, input("R1"))).to.deep.equal(absent);
    expect(await shipper.refusal(PUBLISH, input("R1", "taken"))).to.deep.equal(absent);
    expect((await home.admin.get("{ dispatches { totalCount } }")).totalCount).to.equal(3);
  });

  it("lose a case in the very batch that gives it away", async () => {
    await home.deploy(PACK.replace("publishes CutOffMoved", "publishes Transferred, CutOffMoved"));
    await home.admin.publish("Opened", { no: "A1", customer: "acme" });
    const moved = { message: "CutOffMoved", payload: { no: "A1", cutOff: CUT_OFF } };
    const inputs = [
      moved,
      { message: "MarginSet", payload: { no: "A1", margin: "x" } },
      { message: "Transferred", payload: { no: "A1", customer: "rival" } },
      moved,
    ];
    const results = await shipper.get(
      `mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { errorCode } }`,
      { inputs },
    );
    expect(results.map(({ errorCode }) => errorCode)).to.deep.equal([
      null,
      "FORBIDDEN",
      null,
      "NOT_FOUND",
    ]);
  });

  it("may begin a case whose key is their party, read as that key's type", async () => {
    await shipper.publish("Noted", { holder: "Acme", note: "hello" });
    const { facts } = await shipper.get(`{ case(type: "ACCOUNT", key: "acme") { facts } }`);
    expect(facts).to.deep.equal({ holder: "ACME", note: "hello" });
    const input = { message: "Noted", payload: { holder: "rival", note: "hello" } };
    expect((await shipper.refusal(PUBLISH, { input })).code).to.equal("NOT_FOUND");
  });

  it("are not told which task of another role took their message", async () => {
    const { tasks } = await home.book("A1");
    const paid = `mutation { publish(input: { message: "Paid", id: "p", payload: { no: "A1" } }) { dispatch { kind taskIds } } }`;
    expect((await shipper.get(paid)).dispatch).to.deep.equal({ kind: "ATTACH", taskIds: [] });
    const { taskIds } = await home.admin.get(
      `{ dispatch(type: "BOOKING", key: "A1", messageId: "p") { taskIds } }`,
    );
    expect(taskIds).to.deep.equal([tasks.paid.id]);
  });

  it("work only within their scope, even if they may read everything", async () => {
    const [own, other] = [await home.book("A1"), await home.book("R1", { customer: "rival" })];
    const agent = await home.caller({ roles: ["AGENT"], party: "acme" });
    const reader = await home.caller({ roles: ["AGENT"], party: "acme", grants: ["read"] });
    const finish = ({ tasks }) =>
      `mutation { finishTask(id: "${tasks.confirm.id}", result: "yes") { state } }`;
    expect(await agent.get("{ tasks(kinds: HUMAN) { totalCount nodes { id } } }")).to.deep.equal({
      totalCount: 1,
      nodes: [{ id: own.tasks.confirm.id }],
    });
    expect((await agent.refusal(finish(other))).code).to.equal("NOT_FOUND");
    expect((await reader.refusal(finish(other))).code).to.equal("FORBIDDEN");
    expect(await agent.get(finish(own))).to.deep.equal({ state: "SUCCEEDED" });
  });

  it("hold a scoped role on no type that it has no scope on", async () => {
    await home.deploy(`${PACK.replace("  scope ACCOUNT.holder\n", "")}
      workflow AUDIT() for ACCOUNT owner AGENT on failure hold { outcome DONE  complete DONE }`);
    await home.admin.publish("Noted", { holder: "rival", note: "theirs" });
    const agent = await home.caller({ roles: ["AGENT"], party: "acme" });
    expect((await agent.get("{ cases { totalCount } }")).totalCount).to.equal(0);
    const input = { message: "Noted", payload: { holder: "rival", note: "mine" } };
    expect((await shipper.refusal(PUBLISH, { input })).code).to.equal("FORBIDDEN");
  });

  describe("whose task changes between their request and its command", () => {
    /** Lets the next command reach the engine only after `change` has committed. */
    function overtakeWith(change) {
      api.engine.execute = async (...command) => {
        delete api.engine.execute;
        await change();
        return api.engine.execute(...command);
      };
    }

    it("cannot act on a case that has passed to another party", async () => {
      await home.deploy(
        PACK.replace('role DESK { owner "desk-lead",', "$& scope BOOKING.customer,"),
      );
      const member = await home.caller({ roles: ["DESK"], party: "acme" });
      const { checked, sign } = (await home.book("A1")).tasks;
      const transfer = (customer) => home.admin.publish("Transferred", { no: "A1", customer });
      for (const field of [
        `decideReview(input: { id: "${checked.id}", expectedVersion: 2, decision: APPROVE })`,
        `finishTask(id: "${sign.id}", result: "yes")`,
        `assignTask(id: "${sign.id}", assignee: "sam")`,
      ]) {
        overtakeWith(() => transfer("rival"));
        expect((await member.refusal(`mutation { ${field} { id } }`)).code).to.equal("NOT_FOUND");
        await transfer("acme");
      }
    });

    it("cannot finish a step that an operator has held", async () => {
      const { id } = (await home.book("A1")).tasks.sign;
      overtakeWith(() =>
        home.admin.get(`mutation { cancelTask(id: "${id}", reason: "no") { id } }`),
      );
      const finish = `mutation { finishTask(id: "${id}", result: "yes") { id } }`;
      expect((await desk.refusal(finish)).code).to.equal("CONFLICT");
    });
  });

  it("follow the newest release from the next request on", async () => {
    await home.admin.publish("Opened", { no: "A1", customer: "acme" });
    await home.deploy(PACK.replace("reads cutOff, tags, note", "reads price, note"));
    const { facts } = await shipper.get(`{ case(type: "BOOKING", key: "A1") { facts } }`);
    expect(facts).to.deep.equal({ no: "A1", price: "0" });
  });
});
