import { expect } from "chai";
import { until } from "../support/until.js";
import { DEPLOY, PUBLISH, useApi } from "./support/api.js";
import { PACK, SECRET } from "./support/pack.js";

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

    it("show no stored value in a dry run to one who may only deploy", async () => {
      const pack = (rule) => `case C key no { no: Code }
        message M for C { no: Code }
        type Offer { text: Text  ${rule} }
        role R { owner "lead" }
        skill Quote(margin: Text) -> Offer { executor human }
        workflow W() for C owner R on failure hold {
          outcome DONE(text: Text)
          task offer = Quote(margin: "") { after 1d { fail "late" } }
          sleep pause = 1d
          complete DONE(text: offer.text)
        }
        process P for C on failure hold { begin on M { start W() } }`;
      await home.deploy(pack(""));
      await admin.publish("M", { no: "A" });
      const [{ id }] = (await admin.get("{ tasks { nodes { id } } }")).nodes;
      await admin.get(`mutation { finishTask(id: "${id}", result: { text: "${SECRET}" }) { id } }`);
      const survey = `mutation ($files: [SourceFile!]!) {
        deploy(files: $files, dryRun: true) { migrations { blockers { code message } } } }`;
      const files = [{ path: "pack.way", text: pack('ensure text == "" else "it is ${text}"') }];
      const blockerFor = async (caller) =>
        (await caller.get(survey, { files })).migrations[0].blockers[0];
      expect((await blockerFor(admin)).message).to.include(SECRET);
      expect(await blockerFor(await home.caller({ grants: ["deploy"] }))).to.deep.equal({
        code: "RESULT_UNFIT",
        message: "W.offer: a stored value does not suit the new version",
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

    it("list a router's runs as instances only when it is named", async () => {
      await home.deploy(
        `${PACK} router SORT for CHAT as post owner DESK { rule all { ignore "chat" } }`,
      );
      await admin.publish("Opened", { no: "B1", customer: "acme" });
      await admin.get(
        `mutation { post(input: { channel: "CHAT", id: "1", sender: "s", thread: "t" }) { id } }`,
      );
      for (const [filter, process] of [
        ["first: 9", "SHIPPING"],
        ["releaseNumber: 2", "SHIPPING"],
        ['process: "SORT"', "SORT"],
      ]) {
        const list = await admin.get(
          `{ processInstances(${filter}) { totalCount nodes { process } } }`,
        );
        expect(list).to.deep.equal({ totalCount: 1, nodes: [{ process }] });
      }
    });

    it("name the key that fits no case", async () => {
      const refusal = await admin.refusal(`{ case(type: "BOOKING", key: " ") { id } }`);
      expect(refusal).to.deep.include({ code: "BAD_USER_INPUT", path: ["key"] });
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

    it("take no forgotten correction for a null one", async () => {
      await home.deploy(`case C key no { no: Code, seal: Text? = "S1" }
        message M for C { no: Code }
        role R { owner "lead", reads seal }
        workflow W() for C owner R on failure hold {
          outcome DONE
          review seal = case.seal { after 1d { fail "late" } }
          complete DONE
        }
        process P for C on failure hold { begin on M { start W() } }`);
      await admin.publish("M", { no: "A" });
      const [{ id }] = (await admin.get("{ reviews { nodes { id } } }")).nodes;
      const input = { id, expectedVersion: 1, decision: "CORRECT" };
      const refusal = await admin.refusal(DECIDE, { input });
      expect(refusal).to.deep.include({ code: "BAD_USER_INPUT", path: ["correction"] });
      const { task } = await admin.get(DECIDE, { input: { ...input, correction: null } });
      expect(task).to.deep.equal({ state: "SUCCEEDED", result: null });
    });

    it("assign a human task, give it back and finish it once", async () => {
      const { id } = (await home.book("B1")).tasks.sign;
      expect(
        await admin.get(`mutation { assignTask(id: "${id}", assignee: "dana") { assignee } }`),
      ).to.deep.equal({ assignee: "dana" });
      const long = `mutation { assignTask(id: "${id}", assignee: "${"d".repeat(513)}") { id } }`;
      expect(await codeOf(admin, long)).to.equal("LIMIT_EXCEEDED");
      const given = await admin.get(
        `mutation { assignTask(id: "${id}") { assignee resultSchema } }`,
      );
      expect([given.assignee, given.resultSchema.type]).to.deep.equal([null, "string"]);
      const finish = `mutation { finishTask(id: "${id}", result: "signed") { state result } }`;
      expect(await admin.get(finish)).to.deep.equal({ state: "SUCCEEDED", result: "signed" });
      expect(await codeOf(admin, finish)).to.equal("CONFLICT");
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
