import { expect } from "chai";
import { reviewVersion } from "../../src/kernel/state/review-version.js";
import { begin, codes, HOUR, program } from "./instance.js";

const START = Date.UTC(2030, 0, 1);
const at = (hours) => new Date(START + hours * HOUR).toISOString().replace(".000", "");
const DEADLINE = `after 1h * (case.n + 9) { fail "late" }`;

function correct(run, facts) {
  const expectedVersion = run.subject.state.case.version;
  run.execute({ kind: "correctFacts", facts, expectedVersion });
}

const moves = ({ subject }) =>
  subject.events.filter(({ kind }) => kind === "TIMER_MOVED").map(({ data }) => data);

describe("a timer that follows a fact", () => {
  it("tells of each move, and gives its task the new time", () => {
    const run = begin(program(`wait w = Ping { remind 5h { }  ${DEADLINE} }`));
    correct(run, { n: 3 });
    correct(run, { seen: ["another fact"] });
    expect(moves(run)).to.eql([{ step: "w", timer: "after", from: at(9), to: at(12) }]);
    expect(run.tasksOf("w")[0].detail.dueAt).to.equal(START + 12 * HOUR);
  });

  it("is not written for a fact that it does not read", () => {
    const run = begin(program(`wait w = Ping { ${DEADLINE} }`));
    const versions = () => run.subject.state.tables.frames.values().map((it) => it.version);
    const before = versions();
    correct(run, { seen: ["x"] });
    expect(versions()).to.eql(before);
  });

  it("moves in every branch, and revises each review, over several transitions", () => {
    const body = `each e = i in range(1, 2500) join all { review r = i { ${DEADLINE} }  ${DEADLINE} }`;
    const run = begin(program(body));
    run.world.advance();
    correct(run, { n: 1 });
    const isRevised = (task) => reviewVersion(task, run.subject.state.case.ledger.revised) > 1;
    const seen = run.tasksOf("r").map((task) => `${task.detail.dueAt} ${isRevised(task)}`);
    expect([seen.length, ...new Set(seen)]).to.eql([2500, `${START + 10 * HOUR} true`]);
  });

  it("is fixed under a release of IR 1, and follows once it is migrated to the same text", () => {
    const text = program(`wait w = Ping { ${DEADLINE} }`);
    const run = begin(text, (program) => {
      const ir = JSON.stringify(program, (key, value) => (key === "follows" ? undefined : value));
      return { ...JSON.parse(ir), format: 1 };
    });
    correct(run, { n: 3 });
    expect(moves(run)).to.eql([]);
    expect(codes(run.migrate(text).effects)).to.eql(["TIMER_MOVED w"]);
    correct(run, { n: 4 });
    expect(moves(run).map(({ to }) => to)).to.eql([at(12), at(13)]);
  });
});

describe("an `each` that follows its list", () => {
  const each = (head, task = "task t = Do(n: 1)") =>
    program(`set case.seen = ["a", "b"]
      each e = x in case.seen ${head} join all { ${task}  after 9h { fail "late" } }`);

  it("gives a key that comes back a new idempotency key, though the step names its own", () => {
    const run = begin(each("key x follow", "task t = Do(n: 1) { idempotency x }"));
    for (const seen of [["b"], ["a", "b"], ["b"], ["a", "b"]]) correct(run, { seen });
    const keys = run.tasksOf("t").map(({ detail }) => detail.idempotencyKey);
    expect(keys.slice(0, 2)).to.eql(["a", "b"]);
    expect(new Set(keys).size).to.equal(4);
  });

  it("catches up with the list when a migration adds `follow`", () => {
    const run = begin(each("key x"));
    correct(run, { seen: ["b", "c"] });
    expect(run.migrate(each("key x follow")).state).to.equal("MIGRATED");
    const states = run.tasksOf("t").map(({ detail, state }) => `${String(detail.branch)} ${state}`);
    expect(states).to.eql(["a CANCELLED", "b RUNNING", "c RUNNING"]);
  });

  it("is not migrated to keys that would start its branches again", () => {
    const { blockers } = begin(each("")).migrate(each("key x follow"));
    expect(codes(blockers)).to.eql(["KEYS_CHANGED W.e"]);
  });
});
