import { expect } from "chai";
import { answer, startModelServer, toolCalls } from "../support/model-server.js";
import { until } from "../support/until.js";
import { startStack } from "./stack.js";

const SKILLS = {
  Hang: "executor code  timeout 1h  attempts 2 backoff 10ms",
  Cancelled: "executor code",
  Flaky: "executor code  attempts 3 backoff 50ms",
  Scarce: "executor code  concurrency 3",
  Charge: "executor code  timeout 50ms  unrepeatable",
  Quote: "executor code  fresh",
  Slow: "executor code",
  Odd: "executor code  attempts 1",
  Recall: "executor code",
  Ask: "executor ai  tools rate",
  Outside: "executor external  tools rate, broken",
};

function pack({ tool = "rate", versioned = "" } = {}) {
  const skills = {
    ...SKILLS,
    Pinned: `executor code  tools ${tool}`,
    Versioned: `executor code ${versioned}`,
  };
  const flows = Object.entries(skills).map(
    ([name, clauses]) => `
    skill ${name}() -> Text { ${clauses} }
    message Do${name} for JOB { no: Code }
    workflow RUN_${name}() for JOB owner ${name === "Pinned" ? "PINNED" : "CLERK"} on failure hold {
      outcome DONE
      task work = ${name}() ${name === "Hang" ? "{ timeout 50ms }" : ""}
      complete DONE
    }
    process FOR_${name} for JOB on failure hold {
      begin on Do${name} { start RUN_${name}() }
      rule done on RUN_${name}.DONE { complete }
    }`,
  );
  return `
    case JOB key no { no: Code  lane: Text = "old"  margin: Int = 7 }
    message Moved for JOB { no: Code  lane: Text }
    process MOVE for JOB on failure hold { begin on Moved as m { set case.lane = m.lane  complete } }
    role CLERK { owner "lead"  reads lane  tools rate, broken  context 2 messages  budget 3 calls }
    role PINNED { owner "lead"  tools ${tool} }
    tool rate(lane: Code) -> Text
    tool spot(lane: Code) -> Text
    tool broken()
    channel CHAT(text: Text) { title "Chat" }
    skill Classify(text: Text) -> Text { executor ai }
    router CHATS for CHAT as post owner CLERK {
      rule moved ask lane = Classify(text: post.text) { publish Moved(no: "R", lane: lane) }
    }
    ${flows.join("")}`;
}

const states = (task) => task.executions.map(({ state }) => state);
const numbers = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

describe("executors in the running product", () => {
  let stack;
  let model;
  /** By case: the attempts that wait for the test to answer for them. */
  const waiting = new Map();
  const wait = (_input, task) =>
    new Promise((resolve) => waiting.set(task.caseKey[0], { task, resolve }));
  const waiter = (no) => until(() => waiting.get(no));
  const begin = (skill, no) => stack.app.publish({ message: `Do${skill}`, payload: { no } });
  const scarce = { now: 0, most: 0 };

  const handlers = {
    Hang: wait,
    Cancelled: wait,
    Charge: wait,
    Quote: wait,
    Slow: wait,
    Pinned: wait,
    Flaky: (_input, { attempt, id }) => (attempt < 3 ? Promise.reject(new Error("busy")) : id),
    async Scarce() {
      scarce.most = Math.max(scarce.most, ++scarce.now);
      await new Promise((resolve) => setTimeout(resolve, 30));
      return String(scarce.now--);
    },
    Odd: (_input, { caseKey: [no] }) =>
      ({ HUGE: "x".repeat(50e6), FINE: "fine" })[no] ?? Promise.reject(new Error("a\0b")),
    Recall: (_input, { messages }) =>
      messages.map(({ message, payload }) => payload.lane ?? message).join(),
    Versioned: () => "plain",
    "Versioned@2": () => "second",
  };
  const tools = {
    rate: ({ lane }, task) => `${lane} for ${task.caseKey[0]}`,
    spot: () => "spot",
    broken: () => Promise.reject(new Error("select * from secrets")),
  };

  before(async () => {
    model = await startModelServer([
      toolCalls(["rate", { lane: "a" }]),
      answer({ result: "read" }),
    ]);
    const models = { default: { baseUrl: model.baseUrl, model: "local" } };
    stack = await startStack(pack(), { handlers, tools, models });
  });

  after(async () => {
    await model.close();
    await stack.stop();
  });

  it("time an attempt out at its step's own timeout", async () => {
    await begin("Hang", "H");
    expect(states(await stack.task("H", "FAILED"))).to.deep.equal(["TIMED_OUT", "TIMED_OUT"]);
    expect(waiting.get("H").task.signal.reason.name).to.equal("TimeoutError");
  });

  it("abort the signal of a task that is cancelled", async () => {
    await begin("Cancelled", "C");
    const { task } = await waiter("C");
    expect(task.signal.aborted).to.equal(false);
    await stack.data(`mutation { cancelTask(id: "${task.id}", reason: "test") { id } }`);
    await until(() => task.signal.aborted);
  });

  it("back off for twice as long each time", async () => {
    await begin("Flaky", "F");
    const { id, result, executions } = await stack.task("F", "SUCCEEDED");
    const gap = (n) => Date.parse(executions[n].startedAt) - Date.parse(executions[n - 1].endedAt);
    expect(result).to.equal(id);
    expect(gap(1)).to.be.at.least(50);
    expect(gap(2)).to.be.at.least(100);
  });

  it("keep to a skill's concurrency", async () => {
    await Promise.all(numbers("S", 15).map((no) => begin("Scarce", no)));
    for (const no of numbers("S", 15)) await stack.task(no, "SUCCEEDED");
    expect(scarce.most).to.be.within(2, 3);
  });

  it("hold an unrepeatable step that timed out", async () => {
    await begin("Charge", "U");
    const task = await stack.task("U", "FAILED");
    expect([task.held, states(task)]).to.deep.equal([true, ["TIMED_OUT"]]);
  });

  it("run a fresh skill again when a fact that it read has changed", async () => {
    await begin("Quote", "Q");
    const first = await waiter("Q");
    waiting.delete("Q");
    await stack.app.publish({ message: "Moved", payload: { no: "Q", lane: "new" } });
    first.resolve(first.task.facts.lane);
    const second = await waiter("Q");
    second.resolve(second.task.facts.lane);
    expect((await stack.task("Q", "SUCCEEDED")).result).to.equal("new");
  });

  it("run 500 slow handlers at once", async () => {
    const all = numbers("W", 500);
    await Promise.all(all.map((no) => begin("Slow", no)));
    await until(() => all.every((no) => waiting.has(no)));
    for (const no of all) waiting.get(no).resolve(no);
    expect((await stack.task("W499", "SUCCEEDED")).result).to.equal("W499");
  });

  it("let a handler that misbehaves fail only its own attempt", async () => {
    await Promise.all(["HUGE", "NUL", "FINE"].map((no) => begin("Odd", no)));
    expect((await stack.task("HUGE", "FAILED")).error).to.include("WAYBILL_LIMIT_VALUE_BYTES");
    expect((await stack.task("NUL", "FAILED")).error).to.equal("a\uFFFDb");
    expect((await stack.task("FINE", "SUCCEEDED")).result).to.equal("fine");
  });

  it("give a handler the case's last messages", async () => {
    for (const lane of ["a", "b"])
      await stack.app.publish({ message: "Moved", payload: { no: "M", lane } });
    await begin("Recall", "M");
    expect((await stack.task("M", "SUCCEEDED")).result).to.equal("b,DoRecall");
  });

  it("record a model's tokens and audit its tool calls", async () => {
    await begin("Ask", "A");
    const { result, executions } = await stack.task("A", "SUCCEEDED");
    expect(result).to.equal("read");
    expect(executions[0].model).to.include({ model: "local", totalTokens: 240 });
    expect(model.requests[1].body.messages.at(-1).content).to.equal('"A for A"');
    const query = `{ events(filter: { caseKey: ["A"], kinds: [TOOL_CALLED] }) { nodes { data } } }`;
    const { nodes } = await stack.data(query);
    expect(nodes.map(({ data }) => [data.tool, data.input])).to.deep.equal([
      ["rate", { lane: "A" }],
    ]);
  });

  it("answer a router's question with a model, which the dispatch records", async () => {
    const input = `{ channel: "CHAT", id: "1", sender: "an", thread: "t", text: "moved" }`;
    await stack.data(`mutation { post(input: ${input}) { id } }`);
    await until(async () => (await stack.app.case("JOB", "R"))?.facts.lane === "read");
    const { nodes } = await stack.data("{ dispatches(first: 1) { nodes { message model } } }");
    expect(nodes[0].message).to.equal("Moved");
    expect(nodes[0].model).to.include({ model: "local", totalTokens: 120 });
  });

  it("broker an external worker's tool calls", async () => {
    await begin("Outside", "X");
    const [{ leaseToken }] = await stack.data(
      `mutation { claimTasks(skills: ["Outside"]) { leaseToken } }`,
    );
    async function call(tool, input) {
      const mutation = `mutation($input: JSON!) { callTool(leaseToken: "${leaseToken}", tool: "${tool}", input: $input) }`;
      const { data, errors } = await stack.request(mutation, { input });
      expect(JSON.stringify(errors ?? [])).not.to.include("secrets");
      return errors?.[0].extensions.code ?? data.callTool;
    }
    expect(await call("rate", { lane: "a b" })).to.equal("AB for X");
    expect(await call("rate", { lane: true })).to.equal("BAD_USER_INPUT");
    expect(await call("spot", { lane: "a" })).to.equal("FORBIDDEN");
    expect(await call("broken", {})).to.equal("INTERNAL_SERVER_ERROR");
    expect(await call("rate", { lane: "a" })).to.equal("A for X");
    expect(await call("rate", { lane: "a" })).to.equal("LIMIT_EXCEEDED");
    await stack.data(
      `mutation { completeTask(leaseToken: "${leaseToken}", result: "done") { id } }`,
    );
    expect(await call("rate", { lane: "a" })).to.equal("CONFLICT");
  });

  it("leave a running task its rights when a deploy changes its role", async () => {
    async function rightsOf({ task, resolve }) {
      const call = (tool) =>
        task.call(tool, { lane: "a" }).then(
          () => "yes",
          ({ code }) => code,
        );
      const rights = [await call("rate"), await call("spot")];
      resolve("done");
      return rights;
    }
    await begin("Pinned", "P1");
    const running = await waiter("P1");
    await stack.deploy(pack({ tool: "spot" }));
    await begin("Pinned", "P2");
    expect(await rightsOf(running)).to.deep.equal(["yes", "FORBIDDEN"]);
    expect(await rightsOf(await waiter("P2"))).to.deep.equal(["FORBIDDEN", "yes"]);
  });

  it("give version 2 of a skill to `Skill@2`, and the others to the plain name", async () => {
    const served = [];
    for (const [index, versioned] of ["", "attempts 4", "attempts 5"].entries()) {
      await stack.deploy(pack({ versioned }));
      await begin("Versioned", `V${index}`);
      const { skillVersion, result, executions } = await stack.task(`V${index}`, "SUCCEEDED");
      served.push([skillVersion, executions[0].executor, result]);
    }
    expect(served).to.deep.equal([
      [1, "Versioned", "plain"],
      [2, "Versioned@2", "second"],
      [3, "Versioned", "plain"],
    ]);
  });
});
