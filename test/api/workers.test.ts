import { once } from "node:events";
import { expect } from "chai";
import { WebSocket } from "ws";
import { useApi } from "./support/api.js";

const CLAIM = `mutation ($wait: Int, $lease: Int) {
  claimTasks(skills: "Weigh", waitSeconds: $wait, leaseSeconds: $lease) {
    leaseToken taskId skill skillVersion attempt idempotencyKey input facts expiresAt
  }
}`;
const COMPLETE = `mutation ($token: String!, $result: JSON) {
  completeTask(leaseToken: $token, result: $result) { state result executions { state worker } }
}`;

describe("external workers", () => {
  const api = useApi();
  let home, admin, worker;
  beforeEach(async () => {
    home = await api.tenant();
    admin = home.admin;
    worker = await home.caller({ subject: "scale", grants: ["work"] });
  });
  const codeOf = async (client, query, variables?) => (await client.refusal(query, variables)).code;

  it("wait for work, and give the facts that its role reads", async () => {
    const waiting = worker.get(CLAIM, { wait: 30 });
    const { tasks } = await home.book("B1");
    const [claim] = await waiting;
    expect(claim).to.deep.include({
      taskId: tasks.weigh.id,
      skill: "Weigh",
      skillVersion: 1,
      attempt: 1,
      input: { no: "B1" },
      facts: { no: "B1", customer: "acme", cutOff: null },
    });
    const call = `mutation { callTool(leaseToken: "${claim.leaseToken}", tool: "lookUp", input: { no: "b2" }) }`;
    expect(await worker.get(call)).to.equal("B2 of acme");
  });

  it("take a repeated completion as harmless, and another result as CONFLICT", async () => {
    await home.book("B1");
    const [{ leaseToken: token }] = await worker.get(CLAIM);
    const complete = () => worker.get(COMPLETE, { token, result: { kilos: 7 } });
    const done = {
      state: "SUCCEEDED",
      result: { kilos: 7 },
      executions: [{ state: "SUCCEEDED", worker: "scale" }],
    };
    expect([...(await Promise.all([complete(), complete()])), await complete()]).to.deep.equal([
      done,
      done,
      done,
    ]);
    for (const kilos of [8, "heavy"]) {
      expect(await codeOf(worker, COMPLETE, { token, result: { kilos } })).to.equal("CONFLICT");
    }
    expect(await codeOf(worker, COMPLETE, { token: `${token}x`, result: { kilos: 7 } })).to.equal(
      "NOT_FOUND",
    );
  });

  it("fail the attempt on an invalid result, after which its lease is lost", async () => {
    await home.book("B1");
    const [{ leaseToken: token, idempotencyKey }] = await worker.get(CLAIM);
    expect(await worker.refusal(COMPLETE, { token, result: { kilos: "heavy" } })).to.deep.include({
      code: "BAD_USER_INPUT",
      path: ["kilos"],
    });
    const [second] = await worker.get(CLAIM, { wait: 30 });
    expect(second).to.include({ attempt: 2, idempotencyKey });
    expect(await codeOf(worker, COMPLETE, { token, result: { kilos: 7 } })).to.equal("CONFLICT");
    expect(
      await codeOf(worker, `mutation { heartbeatTask(leaseToken: "${token}") { id } }`),
    ).to.equal("CONFLICT");
    const fail = `mutation { failTask(leaseToken: "${second.leaseToken}", error: "a\\u0000b") { state held error } }`;
    expect(await worker.get(fail)).to.deep.equal({
      state: "FAILED",
      held: true,
      error: "a\ufffdb",
    });
  });

  it("may ask for a wait before the next attempt", async () => {
    await home.book("B1");
    const [{ leaseToken }] = await worker.get(CLAIM);
    const fail = `mutation { failTask(leaseToken: "${leaseToken}", error: "busy", retryAfterMs: 3600000) { state } }`;
    expect(await worker.get(fail)).to.deep.equal({ state: "RETRY_WAIT" });
    expect(await worker.get(CLAIM, { wait: 1 })).to.deep.equal([]);
  });

  it("never show a lease's token in the task or its events", async () => {
    await home.book("B1");
    const [{ leaseToken }] = await worker.get(CLAIM);
    const shown = await admin.ask(
      `{ events(first: 500) { nodes { data task { executions { worker executor inputHash model } } } } }`,
    );
    expect(JSON.stringify(shown)).to.include("scale").and.not.to.include(leaseToken.split(".")[1]);
  });

  it("are given no task once they have left, even if their claim had not yet begun", async () => {
    const gone = await home.caller({ subject: "gone", grants: ["work"] });
    const socket = new WebSocket(
      `${api.url.replace("http", "ws")}/graphql`,
      "graphql-transport-ws",
    );
    const send = (message) => socket.send(JSON.stringify(message));
    await once(socket, "open");
    send({ type: "connection_init", payload: { authorization: `Bearer ${gone.bearer}` } });
    await once(socket, "message");
    for (let id = 0; id < 1000; id++) {
      send({ type: "subscribe", id: String(id), payload: { query: "{ me { subject } }" } });
    }
    send({ type: "subscribe", id: "claim", payload: { query: CLAIM, variables: { wait: 30 } } });
    socket.close();
    await once(socket, "close");

    // A tenant's requests begin in order, so that claim has begun before this.
    await home.book("B1");
    expect(await worker.get(CLAIM, { wait: 1 })).to.have.length(1);
  });

  it("refuse a claim that asks for nothing", async () => {
    expect(await worker.refusal(CLAIM, { lease: 0 })).to.deep.include({
      code: "BAD_USER_INPUT",
      path: ["leaseSeconds"],
    });
    expect(await codeOf(worker, "mutation { claimTasks(skills: []) { taskId } }")).to.equal(
      "BAD_USER_INPUT",
    );
  });
});
