import { expect } from "chai";
import { begin, codes, HOUR, program } from "./instance.js";

const LATE = `after 9h { fail "late" }`;
const withFlow = (flows, body) => program(body, { types: flows });
const renaming = (...pairs) => ({
  renames: pairs.map((pair) => pair.split("=")).map(([from, to]) => ({ from, to })),
});
const ask = (wait = "w", time = "9h") => `flow Ask(ref: Int) for C -> Int {
  task t = Do(n: ref) { undo Undo(n: t) }
  wait ${wait} = Ping { where it.ref == ref  after ${time} { return 0 } }
  return t + ${wait}.ref
}`;
const CALL = "call c = Ask(ref: case.n + 2)  set case.seen += text(c)";
const INLINE = `task t = Do(n: 2) { undo Undo(n: t) }
  wait w = Ping { where it.ref == 2  ${LATE} }  set case.seen += text(t + w.ref)`;

/** It waits at the step that follows the task. */
function waiting(text, task) {
  const run = begin(text);
  run.finish(task, 5);
  return run;
}

function expectToEnd(run, seen = ["7"], ref = 2) {
  run.ping({}, ref);
  expect([run.facts().seen, run.state()]).to.eql([seen, "COMPLETED"]);
}

describe("migrating an instance that is inside a flow", () => {
  const inside = () => waiting(withFlow(ask(), CALL), "c.t");

  it("keeps its results, and takes the flow's new timers", () => {
    const run = inside();
    expect(codes(run.migrate(withFlow(ask("w", "20h"), CALL)).effects)).to.eql([
      "TIMER_MOVED W.c.w",
    ]);
    run.world.advance(10 * HOUR);
    expectToEnd(run);
  });

  it("takes a rename of the step in one call, or in the flow for all its calls", () => {
    for (const rename of ["W.c.w=W.c.got", "Ask.w=Ask.got"]) {
      const run = inside();
      const next = withFlow(ask("got"), CALL);
      expect(codes(run.migrate(next).blockers)).to.eql(["STEP_UNMATCHED W.c.w"]);
      expect(run.migrate(next, renaming(rename)).state).to.equal("MIGRATED");
      expect(run.tasksOf("c.got")).to.have.length(1);
      expectToEnd(run);
    }
  });

  it("renames all that is in a call with the call", () => {
    const run = inside();
    const next = withFlow(ask(), "call d = Ask(ref: case.n + 2)  set case.seen += text(d)");
    expect(run.migrate(next, renaming("W.c=W.d")).state).to.equal("MIGRATED");
    expectToEnd(run);
  });

  it("works out an argument that has changed, and is blocked by one that has no value", () => {
    const run = inside();
    const { effects } = run.migrate(withFlow(ask(), CALL.replace("+ 2", "+ 3")));
    expect(codes(effects)).to.eql(["ARGUMENT_CHANGED W.c.ref"]);
    const more = withFlow(
      ask().replace("ref: Int", "ref: Int, x: Int"),
      CALL.replace("2)", "2, x: 1 % case.n)"),
    );
    expect(codes(run.migrate(more).blockers)).to.eql(["CANNOT_EVALUATE W.c.x"]);
    expectToEnd(run, ["8"], 3);
  });

  it("takes a supplied result for a new step of the flow", () => {
    const next = withFlow(
      ask().replace("task t", "task early = Do(n: 1)  task t").replace("return t", "return early"),
      CALL,
    );
    for (const step of ["W.c.early", "c.early"]) {
      const run = inside();
      expect(codes(run.migrate(next).blockers)).to.eql(["RESULT_MISSING W.c.early"]);
      run.migrate(next, { results: [{ step, result: 10 }] });
      expectToEnd(run, ["12"]);
    }
  });
});

describe("moving steps by renames", () => {
  const INTO = renaming("W.t=W.c.t", "W.w=W.c.w");

  it("takes an open wait into a flow, with its task, its token and the results before it", () => {
    const run = waiting(program(INLINE), "t");
    const [{ id, detail }] = run.tasksOf("w");
    const { state, effects } = run.migrate(withFlow(ask(), CALL), INTO);
    expect([state, effects]).to.eql(["MIGRATED", []]);
    expect(run.tasksOf("c.w").map((it) => [it.id, it.detail.waitToken])).to.eql([
      [id, detail.waitToken],
    ]);
    expectToEnd(run);
  });

  it("takes one out of a flow, where an argument can become a `let`", () => {
    const run = waiting(withFlow(ask(), CALL), "c.t");
    const next = program(`let ref = 0  ${INLINE.replace("== 2", "== ref")}`);
    const renames = renaming("W.c.t=W.t", "W.c.w=W.w", "W.c.ref=W.ref");
    expect(run.migrate(next, renames).state).to.equal("MIGRATED");
    expectToEnd(run);
  });

  it("takes a running attempt in, whose result then goes to the flow", () => {
    const run = begin(program(INLINE));
    run.migrate(withFlow(ask(), CALL), INTO);
    run.finish("c.t", 5);
    expectToEnd(run);
  });

  it("takes a held task in, which can then be retried", () => {
    const run = begin(program(INLINE));
    run.finish("t", null, { state: "FAILED", error: "no", retryable: false });
    run.migrate(withFlow(ask(), CALL), INTO);
    run.execute({ kind: "retryTask", taskId: run.tasksOf("t")[0].id });
    run.finish("c.t", 5);
    expectToEnd(run);
  });

  it("gives the new call its timers, from the step's start, and the undos of its steps", () => {
    const run = waiting(program(INLINE), "t");
    run.world.advance(HOUR);
    const timed = "call c = Ask(ref: 2) { after 2h { sleep z = 1d } }";
    expect(codes(run.migrate(withFlow(ask(), timed), INTO).effects)).to.eql(["TIMER_ADDED W.c"]);
    run.world.advance(HOUR);
    expect([run.tasksOf("c.w")[0].state, run.tasksOf("c.t.undo").length]).to.eql(["CANCELLED", 1]);
  });

  it("does not run again a finished step that is now in a call ahead", () => {
    const run = waiting(program(`task t = Do(n: 2)  sleep z = 1h`), "t");
    run.migrate(withFlow(ask(), `sleep z = 1h  ${CALL}`), renaming("W.t=W.c.t"));
    run.world.advance(HOUR);
    expect(run.tasksOf("c.t")).to.eql([]);
    expectToEnd(run);
  });

  it("keeps a timer following its fact, when a new flow comes around a call", () => {
    const rules = "rule more on Ping { set case.n += 1 }";
    const types = `flow Nap(hours: Int) { sleep z = 1h * hours  return }
      flow Around(hours: Int) { call c = Nap(hours)  return }`;
    const run = begin(
      program("parallel p join all { branch b { call c = Nap(case.n + 1) } after 9d { } }", {
        rules,
        types,
      }),
    );
    const inFlow = `flow All(hours: Int) {
      parallel p join all { branch b { call c = Nap(hours) } after 9d { } }  return }`;
    const next = program("call all = All(case.n + 1)", { rules, types: types + inFlow });
    expect(run.migrate(next, renaming("W.p=W.all.p", "W.c=W.all.c")).state).to.equal("MIGRATED");
    run.ping();
    run.world.advance(HOUR);
    expect(run.state()).to.equal("RUNNING");
    run.world.advance(HOUR);
    expect(run.state()).to.equal("COMPLETED");
  });

  it("is blocked by a reminder that would be in a call which has ended", () => {
    const first = `wait a = Ping { remind 1h { sleep aside = 5h }  after 2h { } }`;
    const run = begin(program(`${first}  sleep z = 1d`));
    run.world.advance(2 * HOUR);
    const next = withFlow(`flow F() for C { ${first}  return }`, "call c = F()  sleep z = 1d");
    const { blockers } = run.migrate(next, renaming("W.a=W.c.a", "W.aside=W.c.aside"));
    expect(codes(blockers)).to.eql(["STEP_MOVED W.c.aside"]);
  });
});
