import { expect } from "chai";
import { setImmediate } from "node:timers/promises";
import { runTask } from "./rig.js";

const SHAPE = {
  result: "Text",
  role: "tools rate, toString, fetchScan, roleOnly  budget 3 calls",
  skill: "executor code  tools rate, toString, fetchScan",
  more: `tool rate(lane: Code, teu: Int = 1) -> Decimal
         tool toString() -> Text
         tool fetchScan(like: Evidence?) -> Evidence
         tool roleOnly() -> Text`,
};

/** What the handler sees of one call: its output, or its error's code and message. */
async function called(tool, input, tools, options = {}) {
  const Work = (_input, { call }) =>
    call(tool, input).catch((error) => `${error.code}: ${error.message}`);
  const { task, events } = await runTask(SHAPE, { handlers: { Work }, tools }, options);
  return { seen: task.result, audit: events.filter(({ kind }) => kind === "TOOL_CALLED") };
}

describe("the tool broker", () => {
  it("decodes a call both ways and audits it", async () => {
    let given;
    const rate = (input, task) => {
      given = [input, task.caseKey];
      return "12.50";
    };
    const { seen, audit } = await called("rate", { lane: "sgn lax" }, { rate });
    expect(given).to.deep.equal([{ lane: "SGNLAX", teu: 1 }, ["J1"]]);
    expect(seen).to.equal("12.5");
    expect(audit.map(({ data }) => data.tool)).to.deep.equal(["rate"]);
  });

  for (const [name, tool, input, error] of [
    ["a tool that only the role names", "roleOnly", {}, /^FORBIDDEN/],
    ["a tool that does not exist", "constructor", {}, /^FORBIDDEN/],
    ["an input of the wrong type", "rate", { lane: "A", teu: "x" }, /^BAD_USER_INPUT.*teu/],
    ["an input with no JSON form", "rate", { lane: 1n }, /^BAD_USER_INPUT.*BigInt/],
    ["evidence that the task was not given", "fetchScan", { like: "x" }, /^FORBIDDEN/],
    ["a tool that only Object.prototype has", "toString", {}, /^UNAVAILABLE.*no tool toString/],
  ] as const) {
    it(`refuses ${name}, and runs nothing`, async () => {
      let runs = 0;
      const count = () => String(++runs);
      const { seen } = await called(tool, input, {
        rate: count,
        roleOnly: count,
        fetchScan: count,
      });
      expect(seen).to.match(error);
      expect(runs).to.equal(0);
    });
  }

  it("refuses an output of the wrong type, or one that cites no real evidence", async () => {
    const wrong = await called("rate", { lane: "A" }, { rate: () => "cheap" });
    expect(wrong.seen).to.match(/^INVALID_TOOL_OUTPUT.*tool rate/);
    const missing = await called("fetchScan", {}, { fetchScan: () => "x" });
    expect(missing.seen).to.match(/^INVALID_TOOL_OUTPUT.*no evidence/);
  });

  it("gives the task the evidence in a tool's output", async () => {
    const Work = async (_input, { call, read }) => String(await read(await call("fetchScan")));
    const config = { handlers: { Work }, tools: { fetchScan: () => "x" } };
    const { task } = await runTask(SHAPE, config, { files: { x: ["text/plain", "scan"] } });
    expect(task.result).to.equal("scan");
  });

  it("counts the budget over all of a task's attempts", async () => {
    let runs = 0;
    async function Work(_input, { call }) {
      await call("rate", { lane: "A" });
      await call("rate", { lane: "B" });
      throw new Error("again");
    }
    const { task } = await runTask(SHAPE, { handlers: { Work }, tools: { rate: () => ++runs } });
    expect(runs).to.equal(3);
    expect(task.detail.errorCode).to.equal("LIMIT_EXCEEDED");
  });

  it("refuses a call once the attempt has ended", async () => {
    let context;
    function Work(_input, task) {
      context = task;
      return "done";
    }
    await runTask(SHAPE, { handlers: { Work }, tools: { rate: () => 1 } });
    const error = await context.call("rate", { lane: "A" }).catch((thrown) => thrown);
    expect(error.code).to.equal("CONFLICT");
  });

  it("lets no rejection that the handler ignores reach the process", async () => {
    const unhandled = [];
    const note = (reason) => unhandled.push(reason);
    process.on("unhandledRejection", note);
    function Work(_input, { call, read, store }) {
      void call("roleOnly");
      void read("x");
      void store("x", "");
      return "done";
    }
    const { task } = await runTask(SHAPE, { handlers: { Work } });
    await setImmediate();
    process.off("unhandledRejection", note);
    expect(task.result).to.equal("done");
    expect(unhandled).to.deep.equal([]);
  });
});
