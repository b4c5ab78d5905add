import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { begin, HOUR, program, WAIT } from "./instance.js";

const TYPES = "skill Call() { executor code  attempts 2 backoff 1s max 2s }";
const YEAR = 365 * 24 * HOUR;
const FAILED = { state: "FAILED", error: "busy", retryable: true };

describe("a task", () => {
  const call = () => begin(program("task call = Call()", { types: TYPES }));
  const task = (run) => run.tasksOf("call")[0];
  const lose = (run) => run.execute({ kind: "reap", workers: ["simulation"] });

  for (const [retryAfterMs, waitMs] of [
    [HOUR, HOUR],
    [1500.5, 1501],
    [-5, 1000],
    [1e300, YEAR],
  ]) {
    it(`waits ${waitMs} ms when it is asked to wait ${retryAfterMs}`, () => {
      const run = call();
      run.finish("call", null, { ...FAILED, retryAfterMs });
      expect(run.subject.state.dueAt - run.world.clock.now).to.equal(waitMs);
    });
  }

  it("uses no attempt when one is lost, and counts its losses afresh after an answer", () => {
    const run = call();
    for (let losses = 0; losses < 5; losses++) lose(run);
    run.finish("call", null, FAILED);
    run.world.advance(1000);
    for (let losses = 0; losses < 5; losses++) lose(run);
    expect(task(run).state).to.equal("RUNNING");
    lose(run);
    expect(task(run).state).to.equal("FAILED");
    expect(task(run).detail.error).to.include("stop its worker");
  });
});

describe("a case that was written while the clock was a day ahead", () => {
  it("times its later sleeps by the clock", () => {
    const { world, subject } = begin(program(`${WAIT.replace("9h", "9d")}  sleep rest = 1s`));
    const { now } = world.clock;
    const at = (time, command) =>
      decide(world.releases, subject.state, command, { now: time, seed: "s" });
    const ping = { kind: "publish", message: "Ping", payload: { k: "k", ref: 0 }, release: 1 };
    at(now + 24 * HOUR, { ...ping, message: "Go", messageId: "again", payload: { k: "k" } });
    expect(subject.state.case.ledger.at).to.equal(now + 24 * HOUR);
    at(now + 3000, { ...ping, messageId: "ping" });
    expect(subject.state.dueAt).to.equal(now + 4000);
  });
});
