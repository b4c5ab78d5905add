import { expect } from "chai";
import { releaseOf } from "../support/random/walk.js";
import { begin, codes, HOUR, program, WAIT } from "./instance.js";

describe("migrating an instance", () => {
  it("is audited with who, why, from and to", () => {
    const run = begin(program(WAIT));
    run.migrate(program(`${WAIT} set case.n = 2`));
    const { actor, data } = run.subject.events.find(({ kind }) => kind === "PROCESS_MIGRATED");
    expect([actor, data.reason, data.from, data.to]).to.eql(["ops", "why", 1, 2]);
    run.ping();
    expect([run.facts().n, run.state()]).to.eql([2, "COMPLETED"]);
  });

  it("keeps the token of a renamed wait, whether it is open or has yet to open", () => {
    const body = (first, second) => `set case.seen = [token(${first}), token(${second})]
      wait ${first} = Ping { after 9h { fail "late" } }  wait ${second} = Ping { after 9h { fail "late" } }`;
    const run = begin(program(body("a", "b")));
    const renames = [
      { from: "W.a", to: "W.b" },
      { from: "W.b", to: "W.a" },
    ];
    expect(run.migrate(program(body("b", "a")), { renames }).state).to.equal("MIGRATED");
    const kinds = run.facts().seen.map((waitToken) => run.ping({ waitToken }).dispatch.kind);
    expect([kinds, run.state()]).to.eql([["ATTACH", "ATTACH"], "COMPLETED"]);
  });

  it("follows a step into an `if`, and does not run a new step behind it", () => {
    const run = begin(program(WAIT));
    run.migrate(program(`task early = Do(n: 1)  if case.n > 5 { ${WAIT} set case.n = 1 }`));
    run.ping();
    expect([run.tasksOf("early"), run.facts().n, run.state()]).to.eql([[], 1, "COMPLETED"]);
  });

  it("is blocked by an open step that is gone, of another kind, or moved into a fan", () => {
    const blockers = (body) => codes(begin(program(WAIT)).migrate(program(body)).blockers);
    expect(blockers("")).to.eql(["STEP_UNMATCHED W.w"]);
    expect(blockers("sleep w = 1h")).to.eql(["STEP_UNMATCHED W.w"]);
    expect(
      blockers(`parallel p join all { branch a { ${WAIT} } after 1d { fail "late" } }`),
    ).to.eql(["STEP_MOVED W.w"]);
  });

  it("is blocked once by two instances of a workflow that have the same open step", () => {
    const rules = "rule again when true { start W() }";
    const { blockers } = begin(program(WAIT, { rules })).migrate(program("", { rules }));
    expect(codes(blockers)).to.eql(["STEP_UNMATCHED W.w"]);
  });

  it("needs a result that something ahead reads, and takes one that is valid", () => {
    const next = program(`task early = Do(n: 1)  ${WAIT}  set case.n = early`);
    const run = begin(program(WAIT));
    expect(codes(run.migrate(next).blockers)).to.eql(["RESULT_MISSING W.early"]);
    expect(
      codes(run.migrate(next, { results: [{ step: "W.early", result: "x" }] }).blockers),
    ).to.eql(["RESULT_UNFIT W.early"]);
    expect(run.migrate(next, { results: [{ step: "W.early", result: 7 }] }).state).to.equal(
      "MIGRATED",
    );
    run.ping();
    expect(run.facts().n).to.equal(7);
  });

  it("needs no result for a new step that may have been skipped", () => {
    const run = begin(program(WAIT));
    run.migrate(
      program(`if case.n > 5 { task early = Do(n: 1) }  ${WAIT}  set case.n = early ?? 4`),
    );
    run.ping();
    expect(run.facts().n).to.equal(4);
  });

  it("gives a finished result its new fields, and is blocked by one that no longer fits", () => {
    const version = (fields, rest = "") =>
      program(`task t = Do(n: 1) ${WAIT} ${rest}`, {
        types: `type T { ${fields} }`,
        skill: "Do(n: Int) -> T",
      });
    const run = begin(version("a: Int"));
    run.finish("t", { a: 1 });
    expect(codes(run.migrate(version("a: Int, b: Int")).blockers)).to.eql(["RESULT_UNFIT W.t"]);
    run.migrate(version("a: Decimal, b: Int = 5", "set case.n = floor(t.a / 2 * 4) + t.b"));
    run.ping();
    expect(run.facts().n).to.equal(7);
  });

  it("works timers out again from the step's start", () => {
    const version = (timers) => program(`wait w = Ping { ${timers} }`);
    const remind = (at, word) => `remind ${at} { set case.seen += "${word}" }`;
    const run = begin(
      version(`${remind("1h", "fired")} ${remind("4h", "moved")} after 5h { fail "old" }`),
    );
    run.world.advance(2 * HOUR);
    const every = `remind every 150m { set case.seen += "added" }`;
    const { effects } = run.migrate(
      version(
        `${remind("3h", "fired")} ${remind("3h", "moved")} ${every} after 6h { set case.n = 1 }`,
      ),
    );
    expect(effects.map(({ code }) => code)).to.eql(["TIMER_MOVED", "TIMER_ADDED", "TIMER_MOVED"]);
    run.world.advance(4 * HOUR - 1);
    expect(run.facts()).to.deep.include({ n: 0, seen: ["fired", "added", "moved", "added"] });
    run.world.advance(1);
    expect([run.facts().n, run.state()]).to.eql([1, "COMPLETED"]);
  });

  it("never fires a timer that was removed, and says which would fire at once", () => {
    const run = begin(
      program(`wait w = Ping { remind 3h { set case.n = 9 } after 9h { fail "late" } }`),
    );
    run.world.advance(2 * HOUR);
    expect(codes(run.migrate(program(WAIT)).effects)).to.eql(["TIMER_REMOVED W.w"]);
    run.world.advance(2 * HOUR);
    const { effects } = run.migrate(program("wait w = Ping { after 3h { } }"));
    expect(effects.map(({ code }) => code)).to.include.members(["STEP_CHANGES", "PROCESS_ENDS"]);
    expect(run.facts().n).to.equal(0);
  });

  it("keeps a timer whose fact has since been cleared, and is blocked only if it changes", () => {
    const version = (time) => program(`set case.n = 1  wait w = Ping { after ${time} { } }`);
    const run = begin(version("1h * (5 % (case.n * 3))"));
    const expectedVersion = run.subject.state.case.version;
    run.execute({ kind: "correctFacts", facts: { n: 0 }, expectedVersion });
    expect(run.migrate(version("1h * (5 % (case.n * 3))")).state).to.equal("MIGRATED");
    expect(run.tasksOf("w")[0].detail.dueAt).to.equal(run.world.clock.now + 2 * HOUR);
    expect(codes(run.migrate(version("1h")).effects)).to.eql(["TIMER_MOVED W.w"]);
    const { blockers } = run.migrate(version("1h * (5 % case.n)"));
    expect(codes(blockers)).to.eql(["CANNOT_EVALUATE W.w"]);
  });

  it("says that a sleep will end at another time", () => {
    const { effects } = begin(program("sleep z = 1h")).migrate(program("sleep z = 2h"));
    expect(codes(effects)).to.eql(["TIMER_MOVED W.z"]);
  });

  it("carries a half-met join, and starts a branch that was added", () => {
    const version = (more) =>
      program(`parallel p join all {
      branch a { task x = Do(n: 1) } branch b { task y = Do(n: 2) } ${more} after 1d { fail "late" } }  set case.n = x + y`);
    const run = begin(version(""));
    run.finish("x", 10);
    run.migrate(version("branch c needs a { task z = Do(n: x) }"));
    run.finish("y", 5);
    expect([run.tasksOf("z")[0].input, run.state()]).to.eql([{ n: 10 }, "RUNNING"]);
    run.finish("z", 0);
    expect([run.tasksOf("x").length, run.facts().n, run.state()]).to.eql([1, 15, "COMPLETED"]);
  });

  it("carries an `each` and a `repeat` in mid-run", () => {
    const version = (item, rounds) =>
      program(`repeat r up to ${rounds} {
      each e = ${item} in [1, 2] join all limit 1 { task t = Do(n: ${item}) yield t after 1d { fail "late" } }
      set case.n += sum(e) } until false else { }`);
    const run = begin(version("i", 1));
    run.finish("t", 1);
    run.migrate(version("j", 2));
    for (const result of [10, 100, 1000]) run.finish("t", result);
    expect(run.tasksOf("t").map(({ detail, input }) => [...detail.branch, input.n].join())).to.eql([
      "1,0,1",
      "1,1,2",
      "2,0,1",
      "2,1,2",
    ]);
    expect([run.facts().n, run.state()]).to.eql([1111, "COMPLETED"]);
  });

  it("keeps a pending undo, and is blocked if it would be lost", () => {
    const version = (undo) => program(`task t = Do(n: 1) { ${undo} } ${WAIT}`);
    const run = begin(version("undo Undo(n: t)"));
    run.finish("t", 3);
    expect(codes(run.migrate(version("")).blockers)).to.eql(["UNDO_LOST W.t"]);
    run.migrate(version("undo Undo(n: t * 2)"));
    run.execute({ kind: "cancelProcess", processId: run.processId, force: false });
    expect(run.tasksOf("t.undo").map(({ input }) => input)).to.eql([{ n: 6 }]);
  });

  it("lets a running attempt keep its skill, and retries a held step on the new version", () => {
    const run = begin(program("task t = Do(n: 1)  set case.n = t"));
    run.migrate(program("task t = Do(n: 2)  set case.n = t"));
    run.finish("t", null, { state: "FAILED", error: "no", retryable: false });
    run.migrate(program("task u = Do(n: 3)  set case.n = u"), {
      renames: [{ from: "W.t", to: "W.u" }],
    });
    const [held] = run.tasksOf("t");
    const { task } = run.execute({ kind: "retryTask", taskId: held.id });
    expect([held.release, task.release, task.step, task.input]).to.eql([1, 3, "u", { n: 3 }]);
  });

  it("gives a review a new version only if its candidate's type changes", () => {
    const version = (candidate) => program(`review r = ${candidate} { after 1d { fail "late" } }`);
    const run = begin(version("1"));
    const shown = () => run.tasksOf("r").map(({ input, detail }) => [input, detail.review.version]);
    run.migrate(version("2"));
    expect(shown()).to.eql([[1, 1]]);
    run.migrate(version("{ amount: 2 }"));
    expect(shown()).to.eql([[{ amount: 2 }, 2]]);
  });

  for (const [where, wrong, right] of [
    [
      "a statement",
      program(`set case.seen += "once"  set case.n = 1 % case.n`),
      program(`set case.seen += "once"  set case.n = 3`),
    ],
    [
      "a statement that gets a guard",
      program(`set case.seen += "once"  set case.n = 1 % case.n`),
      program(`set case.seen += "once"  if case.n == 0 { set case.n = 3 }`),
    ],
    [
      "a step's argument",
      program(`set case.seen += "once"  sleep z = 1s * (1 % case.n)`),
      program(`set case.seen += "once"  sleep z = 0s  set case.n = 3`),
    ],
    [
      "a rule",
      program(`set case.seen += "once"`, {
        rules: "rule r on W.DONE { set case.n = 1 % case.n }",
      }).replace(/rule done.*/, "}"),
      program(`set case.seen += "once"`, {
        rules: "rule r on W.DONE { set case.n = 3  complete }",
      }),
    ],
  ]) {
    it(`frees an instance that a wrong expression held at ${where}`, () => {
      const run = begin(wrong);
      expect(run.state()).to.equal("HELD");
      expect(run.migrate(right).state).to.equal("MIGRATED");
      run.execute({ kind: "resumeProcess", processId: run.processId });
      expect([run.facts().n, run.facts().seen, run.state()]).to.eql([3, ["once"], "COMPLETED"]);
      expect(run.subject.state.tables.alerts.size).to.equal(0);
    });
  }

  it("leaves a `when` rule that has fired fired, there and back, and lists one that fires at once", () => {
    const rule = (name) => `rule ${name} when case.n >= 0 { set case.seen += "${name}" }`;
    const run = begin(program(WAIT, { rules: rule("old") }));
    expect(codes(run.migrate(program(WAIT, { rules: rule("new") })).effects)).to.eql([
      "RULE_FIRES new",
    ]);
    run.execute({
      kind: "migrate",
      processId: run.processId,
      toRelease: 1,
      renames: [],
      results: [],
    });
    expect([run.subject.state.releases(), run.facts().seen]).to.eql([[1], ["old", "new"]]);
  });

  it("refuses a rename to a name that the target lacks", () => {
    const renames = [{ from: "W.w", to: "W.x" }];
    expect(() => begin(program(WAIT)).migrate(program(WAIT), { renames })).to.throw(
      'renames[0].to: release 2 has no "W.x"',
    );
  });
});

describe("an instance on an older release", () => {
  it("keeps the fields of a later release in the records that it writes back", () => {
    const version = (fields) =>
      program(`${WAIT} set case.boxes = filter(case.boxes, box => box.no > 1)`, {
        types: `type Box { ${fields} }`,
      })
        .replace("n: Int = 0", "n: Int = 0  boxes: [Box] = []")
        .replace("writes n", "writes boxes, n");
    const run = begin(version("no: Int"));
    run.world.deploy(releaseOf(version("no: Int, seal: Text?"), 2));
    const facts = {
      boxes: [
        { no: 1, seal: "A" },
        { no: 2, seal: "B" },
      ],
    };
    run.execute({ kind: "correctFacts", facts, expectedVersion: run.subject.state.case.version });
    run.ping();
    expect(run.facts().boxes).to.eql([{ no: 2, seal: "B" }]);
  });
});
