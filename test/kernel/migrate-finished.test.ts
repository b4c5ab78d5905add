import { expect } from "chai";
import { begin, codes, HOUR, program, WAIT } from "./instance.js";

const LATE = `after 1d { fail "late" }`;
const TASK = "task t = Do(n: 1)";
const parallel = (branches) => `parallel p join all { ${branches} ${LATE} }`;
const each = (body) => `each e = i in [1, 2] join all limit 1 { ${body} ${LATE} }`;

describe("migrating what has finished", () => {
  for (const [where, before, after] of [
    ["after the open step", `${TASK} ${WAIT}`, `${WAIT} ${TASK}`],
    ["into a later parallel", `${TASK} ${WAIT}`, `${WAIT} ${parallel(`branch a { ${TASK} }`)}`],
    [
      "into a new branch",
      parallel(`branch a { ${TASK} ${WAIT} }`),
      parallel(`branch a { ${WAIT} } branch b { ${TASK} }`),
    ],
    [
      "into a branch of another name",
      parallel(`branch a { ${WAIT} } branch b { ${TASK} }`),
      parallel(`branch a { ${WAIT} } branch c { ${TASK} }`),
    ],
    [
      "out of a branch that is gone",
      parallel(`branch a { ${WAIT} } branch b { ${TASK} }`),
      `${parallel(`branch a { ${WAIT} }`)} ${TASK}`,
    ],
  ]) {
    it(`does not run a step again that has moved ${where}`, () => {
      const run = begin(program(before));
      run.finish("t", 7);
      expect(run.migrate(program(`${after} set case.n = t`)).state).to.equal("MIGRATED");
      run.ping();
      expect([run.tasksOf("t").length, run.facts().n, run.state()]).to.eql([1, 7, "COMPLETED"]);
    });
  }

  it("passes a step over only in the round in which it has finished", () => {
    const loop = (body) => program(`repeat r up to 2 { ${body} set case.n += t } until false`);
    const run = begin(loop(`${TASK} ${WAIT}`));
    run.finish("t", 7);
    expect(codes(run.migrate(loop(`${WAIT} ${TASK}`)).effects)).to.eql(["STEP_PASSED W.t"]);
    run.ping();
    run.ping();
    run.finish("t", 10);
    expect([run.tasksOf("t").length, run.facts().n, run.state()]).to.eql([2, 17, "COMPLETED"]);
  });

  it("says that a step which has moved into an `each` will run for every item", () => {
    const run = begin(program(`${TASK} ${WAIT}`));
    run.finish("t", 7);
    const { effects } = run.migrate(program(`${WAIT} ${each(TASK)}`));
    expect(codes(effects)).to.eql(["STEP_REPEATS W.t"]);
    run.ping();
    for (const result of [1, 2]) run.finish("t", result);
    expect([run.tasksOf("t").length, run.state()]).to.eql([3, "COMPLETED"]);
  });

  it("does not take an `each` that had no `yield` for one that yielded nothing", () => {
    const next = program(`${each(`${TASK} yield t`)} ${WAIT} set case.n = sum(e)`);
    const run = begin(program(`${each(TASK)} ${WAIT}`));
    for (const result of [1, 2]) {
      run.finish("t", result);
      expect(codes(run.migrate(next).blockers)).to.eql(["RESULT_MISSING W.e"]);
    }
    run.migrate(next, { results: [{ step: "W.e", result: [1, 2] }] });
    run.ping();
    expect(run.facts().n).to.equal(3);
  });

  it("is blocked while it runs a `compensate` that is gone", () => {
    const version = (rest) => program(`${TASK} { undo Undo(n: t) } ${rest} set case.n = 1`);
    const run = begin(version("compensate"));
    run.finish("t", 7);
    expect(codes(run.migrate(version("")).blockers)).to.eql(["STATEMENT_UNMATCHED W.t"]);
  });

  it("works out again how long the branches that a join kept may run", () => {
    const version = (time) =>
      program(
        `parallel p join any keep { branch a { } branch b { wait w = Ping } after ${time} { } }`,
      );
    const run = begin(version("2h"));
    run.world.advance(HOUR);
    expect(codes(run.migrate(version("5h")).effects)).to.eql(["TIMER_MOVED W.p"]);
    run.world.advance(4 * HOUR - 1);
    expect(run.state()).to.equal("RUNNING");
    run.world.advance(1);
    expect([run.tasksOf("w")[0].state, run.state()]).to.eql(["CANCELLED", "COMPLETED"]);
  });
});
