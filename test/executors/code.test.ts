import { expect } from "chai";
import fc from "fast-check";
import { failureOf } from "../../src/executors/failure.js";
import { executorName } from "../../src/executors/serving.js";
import { isStorable } from "../../src/values/text.js";
import { runTask } from "./rig.js";

const ONCE = { skill: "executor code attempts 1" };
const work = (Work) => ({ handlers: { Work } });

function throwing(thrown) {
  return () => {
    throw thrown;
  };
}

describe("a code handler", () => {
  it("gets its input and a context cut to its role", async () => {
    let given;
    const { task, logs, historyAsked } = await runTask(
      {},
      work((input, context) => {
        const { log } = (given = { ...context });
        log("read %d", 1);
        log.warn({ seal: "S1" });
        return input.note.length;
      }),
      { payload: { note: "four" } },
    );
    expect(task).to.include({ state: "SUCCEEDED", result: 4 });
    expect(given).to.deep.include({
      tenant: "acme",
      caseType: "JOB",
      caseKey: ["J1"],
      id: `task-${task.id}`,
      attempt: 1,
      skillVersion: 1,
      facts: { no: "J1", lane: "SGN-LAX", scans: [] },
      messages: [],
    });
    expect(given.signal.aborted).to.equal(false);
    expect(historyAsked).to.deep.equal([]);
    expect(logs.map(({ level, text }) => [level, text])).to.deep.equal([
      ["info", "read 1"],
      ["warn", "{ seal: 'S1' }"],
    ]);
    expect(JSON.stringify(given)).not.to.include(task.detail.executions[0].token);
  });

  it("sees as many messages as its role's context allows", async () => {
    const history = ["a", "b", "c"].map((note) => ({ message: "Go", payload: { note }, at: "" }));
    const { task } = await runTask(
      { result: "[Text]", role: "context 2 messages" },
      work((_input, { messages }) => messages.map(({ payload }) => payload.note)),
      { history },
    );
    expect(task.result).to.deep.equal(["b", "c"]);
  });

  it("is tried again under the same idempotency key, with its input and facts untouched", async () => {
    const given = [];
    const { task } = await runTask(
      {},
      work((input, { facts, caseKey, attempt, idempotencyKey }) => {
        given.push(structuredClone({ input, facts, caseKey, idempotencyKey }));
        input.photos.push("x");
        facts.scans.push("x");
        caseKey.push("x");
        if (attempt < 3) throw new Error("not yet");
        return attempt;
      }),
    );
    expect(task).to.deep.include({ result: 3, input: { note: "", photos: [] } });
    expect(given).to.deep.equal([given[0], given[0], given[0]]);
  });

  it("ends its task with an error that is not retryable", async () => {
    const error = Object.assign(new Error("no such lane"), { retryable: false, code: "NO_LANE" });
    const { task, executions } = await runTask({}, work(throwing(error)));
    expect(task.state).to.equal("FAILED");
    expect(task.detail).to.include({ error: "no such lane", errorCode: "NO_LANE" });
    expect(executions).to.have.length(1);
  });

  const revoked = Proxy.revocable({}, {});
  revoked.revoke();
  const boom = throwing(new Error("boom"));
  for (const [name, thrown, error] of [
    ["null", null, "the handler threw null"],
    ["undefined", undefined, "the handler threw undefined"],
    ["a symbol", Symbol("s"), "the handler threw Symbol(s)"],
    ["an object", { status: 503 }, "the handler threw { status: 503 }"],
    ["an error with no message", new RangeError(), "the handler threw RangeError"],
    [
      "an error with a cause",
      new Error("fetch failed", { cause: new Error("DNS") }),
      "fetch failed: DNS",
    ],
    ["a revoked proxy", revoked.proxy, "the handler threw"],
    [
      "a proxy that throws",
      new Proxy({}, { get: boom, getPrototypeOf: boom }),
      "the handler threw",
    ],
    [
      "getters that throw",
      Object.defineProperty(new Error(), "message", { get: boom }),
      "the handler threw",
    ],
    ["a toString that throws", { toString: boom }, "the handler threw"],
    ["NUL and half a pair", new Error("a\0b\ud800"), "a\uFFFDb\uFFFD"],
    ["50 MB of text", "x".repeat(50e6), "xxx…"],
  ] as const) {
    it(`fails its attempt by throwing ${name}`, async () => {
      const { task } = await runTask(ONCE, work(throwing(thrown)));
      expect(task.state).to.equal("FAILED");
      expect(task.detail.error).to.include(error).and.have.length.within(1, 2000);
    });
  }

  it("leaves an error that can be stored, whatever it throws", () => {
    const anything = fc.anything({
      withBigInt: true,
      withNullPrototype: true,
      stringUnit: "binary",
    });
    const shaped = fc.record({ message: anything, code: anything, cause: anything });
    fc.assert(
      fc.property(fc.oneof(anything, shaped), (thrown) => {
        const { error, code = "" } = failureOf(thrown);
        return error !== "" && isStorable(error + code);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  const circular = [];
  circular.push(circular);
  for (const [name, returned, error] of [
    ["50 MB of text", ["x".repeat(50e6)], "WAYBILL_LIMIT_VALUE_BYTES"],
    ["a vast empty list", Object.assign([], { length: 1e8 }), "WAYBILL_LIMIT_VALUE_BYTES"],
    ["itself", circular, "circular"],
    ["NaN", [NaN], "NaN"],
    ["an invalid date", [new Date("x")], "invalid Date"],
    ["a promise", [Promise.resolve("x")], "not awaited"],
    ["a set", new Set(["x"]), "Set"],
    ["a getter that throws", Object.defineProperty([], 0, { get: boom }), "boom"],
    ["NUL", ["\0"], "NUL"],
    ["the wrong type", [1], "Text"],
  ] as const) {
    it(`fails its attempt by returning ${name}`, async () => {
      const { task } = await runTask(
        { ...ONCE, result: "[Text?]" },
        work(() => returned),
      );
      expect(task.detail.errorCode).to.equal("INVALID_RESULT");
      expect(task.detail.error).to.include(error);
    });
  }

  it("may return a Date for an Instant, and nothing for a skill with no result", async () => {
    const dated = await runTask(
      { result: "Instant" },
      work(() => new Date(0)),
    );
    expect(dated.task.result).to.equal("1970-01-01T00:00:00Z");
    const plain = await runTask(
      { result: "" },
      work(() => {}),
    );
    expect(plain.task).to.include({ state: "SUCCEEDED", result: null });
  });

  it("cannot change its result once it has returned", async () => {
    const returned = [1];
    const { reports } = await runTask(
      { result: "[Int]" },
      work(() => returned),
    );
    returned.push(2);
    expect(reports[0].end.result).to.deep.equal([1]);
  });

  it("times out when it hangs, and is told so", async () => {
    const signals = [];
    const { executions } = await runTask(
      { skill: "executor code timeout 20ms attempts 2" },
      work((_input, { signal }) => new Promise(() => signals.push(signal))),
    );
    expect(executions.map(({ state }) => state)).to.deep.equal(["TIMED_OUT", "TIMED_OUT"]);
    expect(signals.map(({ reason }) => reason.name)).to.deep.equal([
      "TimeoutError",
      "TimeoutError",
    ]);
  });

  it("does not time out at once under a timeout of months", async () => {
    const later = () => new Promise((resolve) => setTimeout(resolve, 10, 1));
    const { executions } = await runTask({ skill: "executor code timeout 90d" }, work(later));
    expect(executions.map(({ state }) => state)).to.deep.equal(["SUCCEEDED"]);
  });

  it("finds its signal aborted even if it first looks after the abort", async () => {
    let given;
    const { reports } = await runTask(
      {},
      work((_input, context) => new Promise(() => (given = context))),
      { onStart: (running) => running.abort() },
    );
    expect(reports).to.deep.equal([{ end: { state: "CANCELLED" } }]);
    expect(given.signal.aborted).to.equal(true);
  });
});

describe("a handler's evidence", () => {
  const files = () => ({
    a: ["image/png", "A"],
    b: ["text/plain", "B"],
    other: ["text/plain", "C"],
  });
  const payload = { photos: ["a"], scans: ["b"], note: "other" };

  it("is read and cited from its input and facts", async () => {
    const { task } = await runTask(
      { result: "Text" },
      work(async ({ photos }, { read, cite, facts }) => {
        cite(facts.scans[0]);
        const [photo, scan] = [await read(photos[0]), await read(facts.scans[0])];
        return `${photo.toString()} ${photo.mediaType} ${scan.toString()}`;
      }),
      { files: files(), payload },
    );
    expect(task.result).to.equal("A image/png B");
    expect(task.detail.evidence).to.have.members(["a", "b"]);
  });

  for (const [name, handler] of [
    ["read", ({ note }, { read }) => read(note)],
    ["cited", ({ note }, { cite }) => cite(note)],
    ["returned", ({ note }) => note],
  ] as const) {
    it(`cannot be ${name} by an id that came as mere text`, async () => {
      const options = { files: files(), payload };
      const { task } = await runTask({ ...ONCE, result: "Evidence?" }, work(handler), options);
      expect(task.detail.error).to.include('was not given the evidence "other"');
    });
  }

  it("meets `evidence required` once it is stored and cited, and not before", async () => {
    const stored = {};
    const { task, executions } = await runTask(
      { skill: "executor code evidence required" },
      work(async (_input, { attempt, store, cite }) => {
        if (attempt > 1) cite(await store(Buffer.from("%PDF"), "Application/PDF"));
        return attempt;
      }),
      { files: stored },
    );
    expect(executions.map(({ state }) => state)).to.deep.equal(["FAILED", "SUCCEEDED"]);
    expect(stored[task.detail.evidence[0]]).to.deep.equal(["application/pdf", Buffer.from("%PDF")]);
  });
});

describe("which executor serves a skill", () => {
  const skill = { name: "Price", handler: "price", model: "default", executor: "code" };
  const handler = () => 1;

  it("is the handler for that version, or else the plain one", () => {
    const handlers = { price: handler, "price@2": handler, "Price@3": handler };
    const names = [1, 2, 3].map((version) => executorName({ handlers }, "acme", skill, version));
    expect(names).to.deep.equal(["price", "price@2", "Price@3"]);
    expect(executorName({ handlers: { "price@2": handler } }, "acme", skill, 1)).to.equal(
      undefined,
    );
  });

  it("is none for another tenant, or for a skill that people or outsiders run", () => {
    const config = { handlers: { price: handler }, tenants: ["acme"] };
    expect(executorName(config, "acme", skill, 1)).to.equal("price");
    expect(executorName(config, "globex", skill, 1)).to.equal(undefined);
    for (const executor of ["human", "external"]) {
      expect(executorName(config, "acme", { ...skill, executor }, 1)).to.equal(undefined);
    }
  });

  it("is never something of Object.prototype", () => {
    for (const executor of ["code", "ai"]) {
      const odd = { ...skill, executor, handler: "toString", model: "constructor" };
      expect(executorName({ handlers: {}, models: {} }, "acme", odd, 1)).to.equal(undefined);
    }
  });
});
