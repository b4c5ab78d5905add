import { expect } from "chai";
import { rewindOf } from "../support/random/rewind.js";
import { begin, HOUR, program, WAIT } from "./instance.js";

const UNDONE = (name, n) => `task ${name} = Do(n: ${n}) { undo Undo(n: ${name}) }`;
const statesOf = (it, step) => it.tasksOf(step).map(({ state }) => state);
const last = (it, step) => it.tasksOf(step).at(-1);
const names = (items) => items.map(({ name, count }) => (count > 1 ? `${name}×${count}` : name));
const setN = (it, n) =>
  it.execute({
    kind: "correctFacts",
    facts: { n },
    expectedVersion: it.subject.state.case.version,
  });

function rewind(it, toStep, dryRun = false) {
  const [workflowId] = it.subject.state.tables.workflows.keys();
  const command = rewindOf(it.subject, workflowId, toStep, it.execute);
  return it.execute({ ...command, dryRun }).rewind;
}

describe("moving a timer", () => {
  const move = (it, step, hours) =>
    it.execute({
      kind: "moveTimer",
      taskId: last(it, step).id,
      to: it.world.clock.now + hours * HOUR,
    });
  const following = (hours) => `(case.n + ${hours}) * 1h`;

  for (const [what, body] of [
    ["an `after`", (hours) => `wait w = Ping { after ${following(hours)} { } }`],
    ["a sleep", (hours) => `sleep w = ${following(hours)}`],
    ["the first of two", (hours) => `wait w = Ping { after ${following(hours)} { } after 5h { } }`],
    [
      "that of the step around",
      (hours) => `parallel p join all { branch b { wait w = Ping } after ${following(hours)} { } }`,
    ],
  ]) {
    it(`fixes ${what as string}, against facts and migrations`, () => {
      const it = begin(program(body(2)));
      move(it, "w", 10);
      setN(it, 1);
      expect(it.migrate(program(body(3))).state).to.equal("MIGRATED");
      setN(it, 2);
      it.world.advance(10 * HOUR - 1);
      expect(it.state()).to.equal("RUNNING");
      it.world.advance(1);
      expect(it.state()).to.equal("COMPLETED");
    });
  }

  it("fires one that moves into the past, and refuses a step that has none", () => {
    const it = begin(program("sleep s = 9h  task t = Do(n: 1)"));
    move(it, "s", -1);
    expect(statesOf(it, "s")).to.eql(["SUCCEEDED"]);
    expect(() => move(it, "t", 1)).to.throw("has no `after` to move");
  });
});

describe("skipping a step", () => {
  const skip = (it, step, result) =>
    it.execute({ kind: "skipStep", taskId: last(it, step).id, result });

  it("ends a step of each kind with a result that is checked", () => {
    const it = begin(
      program(
        `task t = Do(n: 1)  ${WAIT}  sleep s = 9h  wait u until case.n > 99 { after 9h { } }
        review r = 1 { ensure it < 9 else "too much"  after 9h { fail "late" } }
        set case.n = t + w.ref + r`,
      ),
    );
    expect(() => skip(it, "t", "x")).to.throw(/Int|number/);
    expect(() => skip(it, "t", null)).to.throw("needs one");
    expect(statesOf(it, "t")).to.eql(["RUNNING"]);
    skip(it, "t", 100);
    skip(it, "w", { k: "k", ref: 20 });
    skip(it, "s");
    skip(it, "u");
    expect(() => skip(it, "r", 9)).to.throw("too much");
    skip(it, "r", 3);
    expect([it.facts().n, it.state(), it.world.running.size]).to.eql([123, "COMPLETED", 0]);
  });

  it("undoes what a running attempt brings about, and goes on with the result given", () => {
    const it = begin(program(`${UNDONE("t", 1)}  set case.n = t  ${WAIT}`));
    skip(it, "t", 5);
    it.finish("t", 7);
    expect([it.facts().n, last(it, "t.undo").input]).to.eql([5, { n: 7 }]);
    skip(it, "t.undo");
    expect(statesOf(it, "t.undo")).to.eql(["SUCCEEDED"]);
  });

  it("ends a held step, and its alert", () => {
    const it = begin(program("task t = Do(n: 1)"));
    it.finish("t", null, { state: "FAILED", error: "no", retryable: false });
    skip(it, "t", 5);
    expect([it.state(), it.subject.state.tables.alerts.size]).to.eql(["COMPLETED", 0]);
  });
});

describe("rewinding a workflow", () => {
  it("undoes from that step on, newest first, and then opens it with the present facts", () => {
    const it = begin(
      program(`${UNDONE("a", 1)} ${UNDONE("b", "case.n")} ${UNDONE("c", 3)} ${WAIT}`),
    );
    ["a", "b", "c"].forEach((step, n) => it.finish(step, n));
    setN(it, 8);
    const { version } = it.subject.state.case;
    const plan = rewind(it, "b", true);
    expect(it.subject.state.case.version).to.equal(version);
    expect([plan.cancels, plan.undoes, plan.repeats].map(names)).to.eql([
      ["w"],
      ["c", "b"],
      ["b", "c", "w"],
    ]);

    expect(rewind(it, "W.b")).to.eql(plan);
    it.finish("c.undo");
    expect(statesOf(it, "b")).to.eql(["SUCCEEDED"]);
    expect(() => rewind(it, "a")).to.throw("waiting for undos");
    it.finish("b.undo");
    expect([last(it, "b").input, statesOf(it, "a.undo")]).to.eql([{ n: 8 }, []]);
  });

  it("gives new idempotency keys each time, even where the step names one", () => {
    const it = begin(program(`task t = Do(n: 1) { idempotency "K" }  ${WAIT}`));
    for (const n of [1, 2]) {
      it.finish("t", n);
      rewind(it, "t");
    }
    expect(new Set(it.tasksOf("t").map(({ detail }) => detail.idempotencyKey)).size).to.equal(3);
  });

  it("offers the messages that its waits took again, once each, and fires no rule", () => {
    const rules = `rule count on Ping { set case.n = case.n + 1 }`;
    const first = `wait first = Ping { after 9h { fail "late" } }`;
    const it = begin(
      program(`${first} task t = Do(n: 1) ${WAIT} task u = Do(n: w.ref)`, { rules }),
    );
    it.ping({}, 1);
    it.finish("t", 1);
    it.ping({}, 2);
    expect(names(rewind(it, "t").offersAgain)).to.eql(["Ping"]);
    expect(rewind(it, "t").offersAgain).to.eql([]);
    it.finish("t", 1);
    expect([last(it, "u").input, it.facts().n]).to.eql([{ n: 2 }, 2]);
    expect(
      [...it.subject.state.tables.dispatches.values()].map(({ message }) => message),
    ).not.to.include("Ping");
  });

  it("does not offer a message again that an erasure has made invalid", () => {
    const it = begin(program(`${WAIT}  sleep s = 9h`));
    it.ping();
    const { dispatches } = it.subject.rows;
    const taken = [...dispatches.values()].at(-1);
    dispatches.set(taken.id, { ...taken, payload: { k: "k", ref: "[erased]" } });
    expect(rewind(it, "w").offersAgain).to.eql([]);
    expect(statesOf(it, "w")).to.eql(["SUCCEEDED", "WAITING_INPUT"]);
  });

  it("goes back within a flow that still runs, in one branch of a followed list", () => {
    const types = `flow F(x: Int) for C -> Int { ${UNDONE("a", "x")} ${WAIT} return a }`;
    const list = "each e = i in range(0, case.n) key i follow join all";
    const it = begin(
      program(`${list} { call c = F(i)  yield c  after 9h { fail "late" } }`, { types }),
    );
    it.finish("c.a", 1);
    setN(it, 1);
    expect(names(rewind(it, 'c.a["0"]').undoes)).to.eql(["c.a"]);
    it.finish("c.a.undo", null);
    expect(it.tasksOf("c.a").map(({ detail, state }) => `${detail.branch.join()} ${state}`)).to.eql(
      ["0 SUCCEEDED", "1 RUNNING", "0 RUNNING"],
    );
  });

  it("forgets the results of steps that the second run passes by", () => {
    const body = `task t = Do(n: 1)  if t == 1 { task u = Do(n: 2) }  set case.n = u ?? -1  ${WAIT}`;
    const it = begin(program(body));
    it.finish("t", 1);
    it.finish("u", 5);
    rewind(it, "t");
    it.finish("t", 2);
    expect(it.facts().n).to.equal(-1);
  });

  it("goes back within the latest round of a repeat", () => {
    const it = begin(
      program(`repeat r up to 5 { ${UNDONE("t", 1)} } until t > 1 else { }  ${WAIT}`),
    );
    it.finish("t", 1);
    it.finish("t", 2);
    expect(names(rewind(it, "r", true).undoes)).to.eql(["t×2"]);
    rewind(it, "t");
    it.finish("t.undo");
    expect(it.tasksOf("t.undo").map(({ input }) => input.n)).to.eql([2]);
    expect(last(it, "t").detail.branch).to.eql(["2"]);
  });

  it("goes back within one running branch, and points to the step around one that has ended", () => {
    const each = `each e = x in ["a", "b"] key x join all { ${UNDONE("t", 1)} task u = Do(n: 2) after 9h { } }`;
    const it = begin(program(`${each} ${WAIT}`));
    it.finish("t", 1);
    it.finish("t", 2);
    expect(() => rewind(it, "t")).to.throw('as in t["a"]');
    rewind(it, 't["b"]');
    it.finish("t.undo");
    expect([statesOf(it, "u"), last(it, "t.undo").input]).to.eql([
      ["RUNNING", "CANCELLED"],
      { n: 2 },
    ]);
    for (const step of ["t", "u", "u"]) it.finish(step, 3);
    expect(() => rewind(it, "u")).to.throw("you can rewind to `e`");
    expect(names(rewind(it, "e").undoes)).to.eql(["t×2"]);
  });

  it("refuses to cross a handoff, or to go to a step that is ahead or unknown", () => {
    const it = begin(
      program(
        `task a = Do(n: 1)  task b = Do(n: 1)  handoff DONE  task c = Do(n: 1)  ${WAIT}`,
      ).replace("rule done on W.DONE { complete }", ""),
    );
    it.finish("a", 1);
    expect(rewind(it, "a", true).step).to.equal("a");
    it.finish("b", 1);
    expect(() => rewind(it, "b")).to.throw("has handed off DONE");
    expect(() => rewind(it, "w")).to.throw("has not reached `w`");
    expect(() => rewind(it, "cc")).to.throw("did you mean");
    expect(names(rewind(it, "c").cancels)).to.eql(["c"]);
  });

  it("can be migrated while it waits for its undos", () => {
    const it = begin(program(`${UNDONE("t", 1)} ${WAIT}`));
    it.finish("t", 1);
    rewind(it, "t");
    expect(it.migrate(program(`${UNDONE("t", 2)} ${WAIT}`)).state).to.equal("MIGRATED");
    it.finish("t.undo");
    expect(last(it, "t").input).to.eql({ n: 2 });
  });
});

describe("an alert that a reminder raises", () => {
  const REMIND = `remind every 1h { alert "still waiting" }`;
  for (const [how, end] of [
    ["succeeds", (it) => it.ping()],
    ["runs out of time", (it) => it.world.advance(7 * HOUR)],
    ["is cancelled", (it) => it.execute({ kind: "cancelProcess", processId: it.processId })],
  ]) {
    it(`closes when its step ${how as string}`, () => {
      for (const step of [
        `wait w = Ping { ${REMIND} after 9h { } }`,
        `parallel p join all { branch b { wait w = Ping } ${REMIND} after 9h { } }`,
      ]) {
        const it = begin(program(`alert "stays"  ${step}`));
        const open = () => [...it.subject.state.tables.alerts.values()].map(({ text }) => text);
        it.world.advance(2 * HOUR);
        expect(open()).to.have.length(3);
        end(it);
        expect(open()).to.eql(["stays"]);
      }
    });
  }
});
