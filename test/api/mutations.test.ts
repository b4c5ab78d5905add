import { expect } from "chai";
import { until } from "../support/until.js";
import { DEPLOY, PUBLISH, useApi } from "./support/api.js";
import { PACK } from "./support/pack.js";

const CLAIM = `mutation ($wait: Int, $lease: Int) {
  claimTasks(skills: "Weigh", waitSeconds: $wait, leaseSeconds: $lease) {
    leaseToken taskId skill skillVersion attempt idempotencyKey input facts expiresAt
  }
}`;
const COMPLETE = `mutation ($token: String!, $result: JSON) {
  completeTask(leaseToken: $token, result: $result) { state result executions { state worker } }
}`;
const DECIDE = `mutation ($input: DecideReviewInput!) {
  decideReview(input: $input) { decision actor reason task { state result } }
}`;

describe("mutations", () => {
  const api = useApi();
  let home, admin;
  beforeEach(async () => {
    home = await api.tenant();
    admin = home.admin;
  });
  const codeOf = async (client, query, variables?) => (await client.refusal(query, variables)).code;

  describe("of definitions", () => {
    it("deploy nothing after an error, and say where it is", async () => {
      const files = [{ path: "pack.way", text: `${PACK}\nrole { }` }];
      const { release, diagnostics } = await admin.get(DEPLOY, { files });
      expect(release).to.equal(null);
      expect(diagnostics[0]).to.include({ severity: "ERROR", line: PACK.split("\n").length + 1 });
      expect(await admin.get("{ release { number deployedBy } }")).to.deep.equal({
        number: 1,
        deployedBy: "root",
      });
    });

    it("evaluate a decision of any release", async () => {
      await home.deploy(PACK.replace("then 1\n", "then 2\n"));
      const evaluate = (rest) => `{ evaluate(decision: "Band", ${rest}) { result rows } }`;
      expect(await admin.get(evaluate("input: { weight: 1 }"))).to.deep.equal({
        result: 2,
        rows: [1],
      });
      expect((await admin.get(evaluate("input: { weight: 1 }, releaseNumber: 1"))).result).to.equal(
        1,
      );
      expect(await codeOf(admin, evaluate("input: { weight: 10 }"))).to.equal("BAD_USER_INPUT");
      expect(await codeOf(admin, evaluate("input: {}, releaseNumber: 9"))).to.equal("NOT_FOUND");
    });

    it("answer sensibly before the first deploy", async () => {
      const { admin: early } = await api.tenant(null);
      const { data } = await early.ask(
        `{ release { number } case(type: "A", key: "1") { id } tasks(caseKey: "1") { totalCount } }`,
      );
      expect(data).to.deep.equal({ release: null, case: null, tasks: { totalCount: 0 } });
      expect(await codeOf(early, PUBLISH, { input: { message: "A", payload: {} } })).to.equal(
        "BAD_USER_INPUT",
      );
    });
  });

  describe("of messages", () => {
    it("answer a repeat as the first, and other content under its id with CONFLICT", async () => {
      const first = await admin.publish("Opened", { no: "B1", customer: "a" }, { id: "m" });
      expect(await admin.publish("Opened", { no: "B1", customer: "a" }, { id: "m" })).to.deep.equal(
        { ...first, duplicate: true },
      );
      const input = { message: "Opened", id: "m", payload: { no: "B1", customer: "b" } };
      expect(await codeOf(admin, PUBLISH, { input })).to.equal("CONFLICT");
    });

    it("name the field at fault", async () => {
      const input = { message: "Opened", payload: { no: "B1", customer: "a", tags: ["a", 1] } };
      expect(await admin.refusal(PUBLISH, { input })).to.deep.include({
        code: "BAD_USER_INPUT",
        path: ["tags", 1],
      });
    });

    it("publish the rest of a batch, in order, whatever is wrong with some", async () => {
      const note = (text, more = {}) => ({
        message: "Noted",
        payload: { holder: "h", note: text },
        ...more,
      });
      const inputs = [
        note("first"),
        note("x", { id: " " }),
        note("x", { thread: "\0" }),
        note("\ud800"),
        note("x".repeat(2 ** 20)),
        { message: "constructor", payload: {} },
        { message: "Noted", payload: JSON.parse(`{"holder": "h", "note": "x", "__proto__": {}}`) },
        {
          message: "Booked",
          payload: { no: "B1", customer: "", margin: "", photos: [`ev_${"0".repeat(32)}`] },
        },
        note("last"),
      ];
      const results = await admin.get(
        `mutation ($inputs: [PublishInput!]!) { publishMany(inputs: $inputs) { errorCode dispatch { kind } } }`,
        { inputs },
      );
      const bad = "BAD_USER_INPUT";
      expect(results.map(({ errorCode, dispatch }) => errorCode ?? dispatch.kind)).to.deep.equal([
        "ASSIGN",
        bad,
        bad,
        bad,
        "LIMIT_EXCEEDED",
        bad,
        bad,
        bad,
        "ASSIGN",
      ]);
      expect(
        (await admin.get(`{ case(type: "ACCOUNT", key: "h") { facts } }`)).facts.note,
      ).to.equal("last");
    });
  });

  describe("by people", () => {
    it("let exactly one of many decisions on a review win", async () => {
      const { tasks } = await home.book("B1");
      const desk = await home.caller({ subject: "dana", roles: ["DESK"] });
      const input = {
        id: tasks.checked.review.id,
        expectedVersion: 1,
        decision: "CORRECT",
        correction: 4,
        reason: "recounted",
      };
      const answers = await Promise.all(
        Array.from({ length: 10 }, () => desk.ask(DECIDE, { input })),
      );
      expect(answers.flatMap(({ data }) => data?.decideReview ?? [])).to.deep.equal([
        {
          decision: "CORRECT",
          actor: "dana",
          reason: "recounted",
          task: { state: "SUCCEEDED", result: 4 },
        },
      ]);
      expect(answers.flatMap(({ errors }) => errors?.[0].extensions.code ?? [])).to.deep.equal(
        Array(9).fill("CONFLICT"),
      );
    });

    it("refuse a stale or invalid decision, and leave the review open", async () => {
      const { tasks } = await home.book("B1");
      await admin.publish("CutOffMoved", { no: "B1", cutOff: "2030-01-01T00:00:00Z" });
      const decide = (input) =>
        codeOf(admin, DECIDE, {
          input: { id: tasks.checked.review.id, expectedVersion: 2, ...input },
        });
      expect(await decide({ decision: "APPROVE", expectedVersion: 1 })).to.equal("CONFLICT");
      expect(await decide({ decision: "REJECT" })).to.equal("BAD_USER_INPUT");
      expect(await decide({ decision: "CORRECT", correction: 0 })).to.equal("BAD_USER_INPUT");
      expect(await decide({ decision: "APPROVE", id: tasks.sign.id })).to.equal("NOT_FOUND");
      expect((await admin.get("{ reviews { nodes { version candidate } } }")).nodes).to.deep.equal([
        { version: 2, candidate: 3 },
      ]);
    });

    it("assign a human task, give it back and finish it once", async () => {
      const { id } = (await home.book("B1")).tasks.sign;
      expect(
        await admin.get(`mutation { assignTask(id: "${id}", assignee: "dana") { assignee } }`),
      ).to.deep.equal({ assignee: "dana" });
      const given = await admin.get(
        `mutation { assignTask(id: "${id}") { assignee resultSchema } }`,
      );
      expect([given.assignee, given.resultSchema.type]).to.deep.equal([null, "string"]);
      const finish = `mutation { finishTask(id: "${id}", result: "signed") { state result } }`;
      expect(await admin.get(finish)).to.deep.equal({ state: "SUCCEEDED", result: "signed" });
      expect(await codeOf(admin, finish)).to.equal("CONFLICT");
    });
  });

  describe("by external workers", () => {
    let worker;
    beforeEach(async () => (worker = await home.caller({ subject: "scale", grants: ["work"] })));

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
      expect(await codeOf(worker, COMPLETE, { token, result: { kilos: 8 } })).to.equal("CONFLICT");
      expect(await codeOf(worker, COMPLETE, { token: `${token}x`, result: { kilos: 7 } })).to.equal(
        "NOT_FOUND",
      );
    });

    it("fail the attempt on an invalid result, after which its lease is lost", async () => {
      await home.book("B1");
      const [{ leaseToken: token, idempotencyKey }] = await worker.get(CLAIM);
      expect(await worker.refusal(COMPLETE, { token, result: { kilos: "heavy" } })).to.deep.include(
        { code: "BAD_USER_INPUT", path: ["kilos"] },
      );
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

    it("never show a lease's token in the task or its events", async () => {
      await home.book("B1");
      const [{ leaseToken }] = await worker.get(CLAIM);
      const shown = await admin.ask(
        `{ events(first: 500) { nodes { data task { executions { worker executor inputHash model } } } } }`,
      );
      expect(JSON.stringify(shown))
        .to.include("scale")
        .and.not.to.include(leaseToken.split(".")[1]);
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

  describe("by operators", () => {
    let operator;
    beforeEach(
      async () => (operator = await home.caller({ subject: "olga", grants: ["operate"] })),
    );

    it("retry a held task once, or all of a skill", async () => {
      const [{ tasks }] = [await home.book("B1"), await home.book("B2")];
      const retry = `mutation { retryTask(id: "${tasks.stamp.id}", reason: "refilled") { parentTaskId } }`;
      expect(await operator.get(retry)).to.deep.equal({ parentTaskId: tasks.stamp.id });
      expect(await codeOf(operator, retry)).to.equal("CONFLICT");
      await until(
        async () => (await operator.get("{ tasks(held: true) { totalCount } }")).totalCount === 2,
      );
      expect(
        await operator.get(`mutation { retryTasks(skill: "Stamp", reason: "refilled") }`),
      ).to.equal(2);
      expect(
        await codeOf(operator, `mutation { retryTasks(skill: "Stump", reason: "x") }`),
      ).to.equal("NOT_FOUND");
    });

    it("finish a held step, which its role's members may not", async () => {
      const { tasks } = await home.book("B1");
      const finish = `mutation { finishTask(id: "${tasks.stamp.id}", result: "by hand") { state parentTaskId } }`;
      expect(await codeOf(await home.caller({ roles: ["DESK"] }), finish)).to.equal("FORBIDDEN");
      expect(await operator.get(finish)).to.deep.equal({
        state: "SUCCEEDED",
        parentTaskId: tasks.stamp.id,
      });
      expect(await codeOf(operator, finish)).to.equal("CONFLICT");
    });

    it("cancel at each level, once, in the operator's name", async () => {
      const { tasks, workflows, process } = await home.book("B1");
      const levels = {
        cancelTask: tasks.sign.id,
        cancelWorkflow: workflows.CHECK,
        cancelProcess: process,
      };
      for (const [field, id] of Object.entries(levels)) {
        const cancel = (reason) =>
          `mutation { ${field}(id: "${id}", reason: "${reason}") { state } }`;
        expect(await operator.refusal(cancel(" "))).to.deep.include({
          code: "BAD_USER_INPUT",
          path: ["reason"],
        });
        expect(await operator.get(cancel("asked"))).to.deep.equal({ state: "CANCELLED" });
        expect(await codeOf(operator, cancel("asked"))).to.equal("CONFLICT");
      }
      const { nodes } = await operator.get(
        `{ events(filter: { kinds: PROCESS_CANCELLED }) { nodes { actor data processInstanceId } } }`,
      );
      expect(nodes).to.deep.equal([
        {
          actor: "olga",
          processInstanceId: process,
          data: { process: "SHIPPING", reason: "asked" },
        },
      ]);
    });

    it("correct a fact under its version, and resume what it held", async () => {
      await admin.publish("Opened", { no: "B1", customer: "a" });
      await admin.publish("Divided", { no: "B1", by: 0 });
      const {
        version,
        processInstances: [held],
      } = await operator.get(
        `{ case(type: "BOOKING", key: "B1") { version processInstances { id state version } } }`,
      );
      expect(held).to.include({ state: "HELD", version });
      const correct = (key) =>
        `mutation { correctFacts(type: "BOOKING", key: "${key}", facts: { price: 2 }, expectedVersion: ${version}, reason: "typo") { version facts } }`;
      expect((await operator.get(correct("b1"))).facts.price).to.equal("2");
      expect(await codeOf(operator, correct("b1"))).to.equal("CONFLICT");
      expect(await codeOf(operator, correct("b2"))).to.equal("NOT_FOUND");
      const resumed = await operator.get(
        `mutation { resumeProcess(id: "${held.id}", reason: "fixed") { state case { facts } } }`,
      );
      expect([resumed.state, resumed.case.facts.price]).to.deep.equal(["RUNNING", "5"]);
    });
  });
});
