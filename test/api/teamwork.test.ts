import { expect } from "chai";
import { compile } from "../../src/compiler/compile.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { until } from "../support/until.js";
import { useApi } from "./support/api.js";

const PACK = `
case BILL key no { no: Code, customer: Text = "", carrier: Text = "sea", margin: Int = 7 }
message Opened for BILL { no: Code, hours: Int = 1 }
message Moved for BILL { no: Code, customer: Text }
channel MAIL(text: Text, subject: Text = "Alert")
role DOCS { owner "docs-lead"  alerts to MAIL }
role LEAD { supervises DOCS }
role HEAD { supervises LEAD  reads margin }
role SHIPPER { owner "sales"  scope BILL.customer }
role ACCOUNTS { supervises SHIPPER }
role CARRIER { scope BILL.carrier }
skill Confirm() -> Text { executor human }
workflow ISSUE(hours: Int) for BILL owner DOCS on failure hold {
  outcome DONE
  repeat rounds up to 3 {
    /// The draft was read from a photo.
    review prepared = 1 { due 1h * hours  priority if hours > 8 then 1 else 0  after 9d { fail "late" } }
    review signed = prepared {
      by other than prepared
      after 9d { fail "late" }
      on reject { alert "Sent back: \${reason(signed)}" }
    }
  } until signed != null else { fail "never signed" }
  review filed = 1 { after 9d { fail "late" } }
  complete DONE
}
workflow CONFIRM() for BILL owner SHIPPER on failure hold {
  outcome DONE
  task confirm = Confirm() { after 9d { fail "late" } }
  complete DONE
}
process BILLING for BILL on failure hold {
  begin on Opened as it { set case.customer = "acme"  start ISSUE(hours: it.hours)  start CONFIRM() }
  rule move on Moved as it { set case.customer = it.customer }
}`;

const OPEN = `query ($no: String!) {
  tasks(caseKey: [$no], states: [WAITING_REVIEW, WAITING_INPUT]) { nodes {
    id step assignee description sentBackBy { reason actor } review { version }
  } }
}`;
const ASSIGN = `mutation ($id: ID!, $to: String) { assignTask(id: $id, assignee: $to) { assignee } }`;
const DECIDE = `mutation ($inputs: [DecideReviewInput!]!) {
  decideReviews(inputs: $inputs) { review { decision } errorCode }
}`;
const COMMENT = `mutation ($no: String!, $text: String!, $shared: Boolean, $evidence: [ID!], $taskId: ID) {
  addComment(type: "BILL", key: [$no], text: $text, shared: $shared, evidence: $evidence, taskId: $taskId) {
    id author
  }
}`;
const COMMENTS = `query ($no: String!) { case(type: "BILL", key: [$no]) {
  comments { nodes { text evidence { id } } } events(first: 500) { nodes { kind data } }
} }`;

describe("working as a team", () => {
  const api = useApi({ limits: { commentBytes: 1000, caseCommentBytes: 5000 } });
  let home, ann, bao, head, acme, rival, carrier;
  let bills = 0;

  before(async () => {
    home = await api.tenant(PACK);
    ann = await home.caller({ subject: "ann", roles: ["DOCS"] });
    bao = await home.caller({ subject: "bao", roles: ["DOCS"] });
    head = await home.caller({ subject: "head", roles: ["HEAD"] });
    acme = await home.caller({ subject: "al", roles: ["SHIPPER"], party: "acme" });
    rival = await home.caller({ subject: "ro", roles: ["SHIPPER"], party: "rival" });
    carrier = await home.caller({ subject: "cy", roles: ["CARRIER"], party: "sea" });
  });

  async function open(hours = 1) {
    const no = `B${++bills}`;
    await home.admin.publish("Opened", { no, hours });
    return no;
  }
  const taskOf = async (who, no) => (await who.get(OPEN, { no })).nodes[0];
  const approval = ({ id }, more = {}) => ({
    id,
    expectedVersion: 1,
    decision: "APPROVE",
    ...more,
  });
  async function decide(who, no, more?) {
    const [result] = await who.get(DECIDE, { inputs: [approval(await taskOf(who, no), more)] });
    return result.errorCode ?? result.review.decision;
  }
  async function textsOf(who, no) {
    const { comments, events } = await who.get(COMMENTS, { no });
    const texts = comments.nodes.map(({ text }) => text);
    const told = events.nodes.filter(({ kind }) => kind === "COMMENT_ADDED");
    expect(told.map(({ data }) => data.text)).to.deep.equal(texts);
    return texts;
  }
  const authorised = ({ headers: { authorization } }) => ({ authorization });
  async function upload(who, body) {
    const request = { method: "POST", headers: authorised(who), body };
    return (await (await fetch(`${api.url}/evidence`, request)).json()).id;
  }
  const download = async (who, id) =>
    (await fetch(`${api.url}/evidence/${id}`, { headers: authorised(who) })).status;

  it("lists by due time or by priority and due time, a page at a time, and counts each person's load", async () => {
    const nos = [await open(5), await open(2), await open(9)];
    const ids = await Promise.all(nos.map(async (no) => (await taskOf(ann, no)).id));
    const PAGE = `query ($after: String, $byPriority: Boolean) {
      tasks(byDue: true, byPriority: $byPriority, first: 1, after: $after) {
        nodes { id } pageInfo { endCursor hasNextPage }
      }
    }`;
    async function listed(byPriority, after?) {
      const { nodes, pageInfo } = await ann.get(PAGE, { byPriority, after });
      const rest = pageInfo.hasNextPage ? await listed(byPriority, pageInfo.endCursor) : [];
      return [ids.indexOf(nodes[0].id), ...rest];
    }
    expect(await listed(false)).to.deep.equal([1, 0, 2]);
    expect(await listed(true)).to.deep.equal([2, 1, 0]);
    const { nodes } = await acme.get("{ tasks(byDue: true, byPriority: true) { nodes { step } } }");
    expect(nodes).to.deep.equal(Array(3).fill({ step: "confirm" }));
    await ann.get(ASSIGN, { id: ids[0], to: "ann" });
    expect(await head.get("{ workload { assignee count } }")).to.deep.equal([
      { assignee: null, count: 2 },
      { assignee: "ann", count: 1 },
    ]);
    expect((await ann.get("{ tasks(assigned: false) { totalCount } }")).totalCount).to.equal(2);
  });

  it("gives a task to one of two who take it at once, and lets only a supervisor take it away", async () => {
    const no = await open();
    const { id } = await taskOf(ann, no);
    const answers = await Promise.all([
      ann.ask(ASSIGN, { id, to: "ann" }),
      bao.ask(ASSIGN, { id, to: "bao" }),
    ]);
    const codes = answers.map(({ errors }) => errors?.[0].extensions.code);
    expect(codes).to.have.members([undefined, "CONFLICT"]);
    await head.get(ASSIGN, { id, to: "ann" });
    expect((await bao.refusal(ASSIGN, { id, to: null })).code).to.equal("CONFLICT");
    expect([await decide(bao, no), await decide(head, no)]).to.deep.equal(["CONFLICT", "CONFLICT"]);
    await ann.get(ASSIGN, { id, to: "head" });
    expect([await decide(ann, no), await decide(head, no)]).to.deep.equal(["CONFLICT", "APPROVE"]);

    const signed = await taskOf(head, no);
    expect(await decide(head, no)).to.equal("FORBIDDEN");
    expect((await ann.refusal(ASSIGN, { id: signed.id, to: "head" })).code).to.equal("FORBIDDEN");
    const { facts } = await head.get(`{ case(type: "BILL", key: "${no}") { facts } }`);
    expect(facts).to.deep.equal({ no, margin: 7 });
  });

  it("protects a human task, but not from the party to whom its case has passed", async () => {
    const no = await open();
    const { id } = await taskOf(acme, no);
    const FINISH = `mutation { finishTask(id: "${id}", result: "yes") { state } }`;
    await acme.get(ASSIGN, { id, to: "amy" });
    expect((await acme.refusal(FINISH)).code).to.equal("CONFLICT");
    await home.admin.publish("Moved", { no, customer: "rival" });
    expect(await rival.get(FINISH)).to.deep.equal({ state: "SUCCEEDED" });
  });

  it("decides many, each alone", async () => {
    const tasks = [];
    for (let count = 0; count < 4; count++) tasks.push(await taskOf(ann, await open()));
    const inputs = [
      approval(tasks[0]),
      approval(tasks[1], { expectedVersion: 9 }),
      approval({ id: "none" }),
      approval(tasks[2], { decision: "REJECT", reason: "a\0" }),
      approval(tasks[3]),
    ];
    const results = await ann.get(DECIDE, { inputs });
    expect(results.map((it) => it.errorCode ?? it.review.decision)).to.deep.equal([
      "APPROVE",
      "CONFLICT",
      "NOT_FOUND",
      "BAD_USER_INPUT",
      "APPROVE",
    ]);
  });

  it("says why a review is needed and why it came back, and sends the alert once", async () => {
    const no = await open();
    const description = "The draft was read from a photo.";
    expect(await taskOf(ann, no)).to.include({ description, sentBackBy: null });
    await decide(ann, no);
    await decide(bao, no, { decision: "REJECT", reason: "wrong port" });
    expect((await taskOf(ann, no)).sentBackBy).to.deep.equal({
      reason: "wrong port",
      actor: "bao",
    });
    await decide(ann, no);
    await decide(bao, no);
    expect(await taskOf(ann, no)).to.include({ step: "filed", sentBackBy: null });

    // The channel is not bound, which raises an alert of its own.
    await until(async () => (await ann.get("{ alerts { totalCount } }")).totalCount === 2);
    const { nodes } = await ann.get(
      "{ deliveries { nodes { to payload task { step resultSchema } } } }",
    );
    expect(nodes).to.deep.equal([
      {
        to: "docs-lead",
        payload: { text: "Sent back: wrong port", subject: "Alert" },
        task: { step: "(alert)", resultSchema: null },
      },
    ]);
    const { workflowInstance } = await ann.get(
      `{ task(id: "${(await taskOf(ann, no)).id}") { workflowInstance { id } } }`,
    );
    await home.admin.get(
      `mutation { rewindWorkflow(id: "${workflowInstance.id}", toStep: "rounds", reason: "why") { step } }`,
    );
  });

  it("shows a partner the shared comments and their own, of their own time, with those files", async () => {
    const no = await open();
    const [inner, outer] = [await upload(ann, "inner"), await upload(ann, "outer")];
    const { id: taskId } = await taskOf(ann, no);
    const added = await ann.get(COMMENT, { no, text: "inner", evidence: [inner], taskId });
    expect(added.author).to.equal("ann");
    await ann.get(COMMENT, { no, text: "outer", evidence: [outer], shared: true });
    await acme.get(COMMENT, { no, text: "ours" });
    expect((await taskOf(ann, no)).review.version).to.equal(1);
    expect(await textsOf(bao, no)).to.deep.equal(["inner", "outer", "ours"]);
    expect(await textsOf(acme, no)).to.deep.equal(["outer", "ours"]);
    expect(await textsOf(carrier, no)).to.deep.equal(["outer"]);
    const statuses = [download(bao, inner), download(acme, inner), download(acme, outer)];
    expect(await Promise.all(statuses)).to.deep.equal([200, 404, 200]);
    expect((await acme.refusal(COMMENT, { no, text: "x", evidence: [inner] })).code).to.equal(
      "BAD_USER_INPUT",
    );
    expect((await acme.refusal(COMMENT, { no, text: "x", taskId })).code).to.equal("NOT_FOUND");

    await home.admin.publish("Moved", { no, customer: "rival" });
    await ann.get(COMMENT, { no, text: "welcome", shared: true });
    expect(await textsOf(rival, no)).to.deep.equal(["welcome"]);
    expect(await download(rival, outer)).to.equal(404);
    expect((await acme.refusal(COMMENT, { no, text: "x" })).code).to.equal("NOT_FOUND");
  });

  it("keeps from a partner, also live, what anyone else wrote under their role", async () => {
    const no = await open();
    const stream = acme.subscribe(`subscription { events { data } }`);
    await stream.ready;
    for (const [subject, rights] of Object.entries({
      manager: { roles: ["ACCOUNTS"] },
      auditor: { roles: ["SHIPPER"], grants: ["read"] },
      colleague: { roles: ["SHIPPER"] },
    })) {
      const author = await home.caller({ subject, party: "acme", ...rights });
      const file = await upload(author, subject);
      await author.get(COMMENT, { no, text: subject, evidence: [file] });
      expect(await textsOf(author, no)).to.include(subject);
      expect(await download(acme, file)).to.equal(404);
    }
    await ann.get(COMMENT, { no, text: "last", shared: true });
    expect(await textsOf(acme, no)).to.deep.equal(["last"]);
    const live = () => stream.items.flatMap(({ data }) => data.text ?? []);
    await until(() => live().includes("last"));
    expect(live()).to.deep.equal(["last"]);
    stream.stop();
  });

  it("tells a colleague which task a comment is about", async () => {
    const no = await open();
    const { id } = await taskOf(ann, no);
    await ann.get(COMMENT, { no, text: "odd", taskId: id, shared: true });
    const ABOUT = `{ case(type: "BILL", key: "${no}") { comments { nodes { task { id } } } } }`;
    expect((await bao.get(ABOUT)).comments.nodes).to.deep.equal([{ task: { id } }]);
    expect((await acme.get(ABOUT)).comments.nodes).to.deep.equal([{ task: null }]);
  });

  it("adds a comment once, however often it is sent with its id", async () => {
    const no = await open();
    const add = (who, id) =>
      who.get(
        `mutation { addComment(type: "BILL", key: "${no}", text: "${id}", id: "${id}") { id createdAt } }`,
      );
    const first = await add(ann, "one");
    await add(bao, "one");
    await add(ann, "two");
    expect(await add(ann, "one")).to.deep.equal(first);
    expect(await textsOf(ann, no)).to.deep.equal(["one", "one", "two"]);
  });

  it("bounds a comment, and all of a case's, of which partners get half", async () => {
    const no = await open();
    const text = "x".repeat(900);
    const refusal = async (who, text) => (await who.refusal(COMMENT, { no, text })).message;
    expect(await refusal(ann, "é".repeat(501))).to.include("WAYBILL_LIMIT_COMMENT_BYTES");
    expect(await refusal(ann, " ")).to.include("text");
    for (const who of [acme, carrier]) await who.get(COMMENT, { no, text });
    expect(await refusal(acme, text)).to.include("who may use half");
    for (const who of [ann, bao]) await who.get(COMMENT, { no, text });
    expect(await refusal(ann, text)).to.include("WAYBILL_LIMIT_CASE_COMMENT_BYTES");
  });

  it("erases in comments, and deletes their files", async () => {
    const no = await open();
    const file = await upload(ann, "passport");
    await ann.get(COMMENT, { no, text: "Call Nguyen Van Tam today", evidence: [file] });
    await home.admin.get(`mutation {
      erase(type: "BILL", key: "${no}", texts: "Nguyen Van Tam", evidence: "${file}", reason: "asked") { whole }
    }`);
    const { comments } = await ann.get(COMMENTS, { no });
    expect(comments.nodes).to.deep.equal([{ text: "Call [erased] today", evidence: [] }]);
    expect(await download(ann, file)).to.equal(404);
  });

  it("leaves a database that verifies", async () => {
    expect(await verifyDatabase(api.database)).to.deep.equal([]);
  });

  it("refuses supervision that goes round or leaves a scope, and a channel that cannot take an alert", () => {
    const codesOf = (text) =>
      compile([{ path: "a.way", text: PACK + text }])
        .diagnostics.filter(({ severity }) => severity.toLowerCase() === "error")
        .map(({ code }) => code);
    for (const [text, codes] of Object.entries({
      "role A { supervises A }": ["invalid-supervises"],
      "role A { supervises B } role B { supervises A }": [
        "invalid-supervises",
        "invalid-supervises",
      ],
      "role A { scope BILL.customer supervises DOCS }": ["invalid-supervises"],
      "role A { scope BILL.customer supervises CARRIER }": ["invalid-supervises"],
      "role A { scope BILL.customer supervises SHIPPER }": [],
      "role A { alerts to MAIL }": ["invalid-alerts"],
      'channel C(text: Text, n: Int) role A { owner "a" alerts to C }': ["invalid-alerts"],
      'role A { reads margin alerts to MAIL owner "a" }': [],
      "case C key to { to: Code, alerts: Int = 0, supervises: Int = 0 } role A { reads margin alerts to supervises no }":
        [],
    })) {
      expect(codesOf(text), text).to.deep.equal(codes);
    }
  });
});
