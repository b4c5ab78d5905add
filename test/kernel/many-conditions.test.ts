import { expect } from "chai";
import { begin, program } from "./instance.js";

const RULES = `rule see on Ping as m { set case.seen += text(m.ref)  set case.n = m.ref }`;

function waiting(condition, width, clauses = "") {
  const step = `let key = text(i)  wait u until ${condition} { ${clauses} }`;
  const body = `each e = i in range(1, ${width}) join all { ${step}  after 9d { fail "late" } }`;
  const run = begin(program(body, { rules: RULES }));
  run.world.advance();
  return run;
}

const placesOf = (run, test) => run.tasksOf("u").flatMap((it, at) => (test(it) ? at + 1 : []));
const ended = (run) => placesOf(run, ({ state }) => state === "SUCCEEDED");

describe("many `until` steps on one fact", () => {
  for (const [condition, ...expected] of [
    ["key in case.seen", [4], [2, 4]],
    [`"\${i}!" in map(case.seen, s => "\${s}!")`, [4], [2, 4]],
    ["case.n == i", [4], [2, 4]],
    ["case.n > 0 and i > case.n", [5, 6], [3, 4, 5, 6]],
    ["any(case.seen, s => s == key)", [4], [2, 4]],
    [`any(case.seen, s => s != "4" and key == s)`, [], [2]],
    ["any(case.seen, s => s == key and i > case.n)", [], [4]],
    ["any(case.seen, s => s == key or i == 6)", [4, 6], [2, 4, 6]],
    ['any(case.seen, s => "${s}${key}" == "${s}${s}")', [4], [2, 4]],
    [
      "count(case.seen) > 0 and not all(case.seen, s => s == key)",
      [1, 2, 3, 5, 6],
      [1, 2, 3, 4, 5, 6],
    ],
    ["count(case.seen, s => int(s) == i + 1) == 1", [3], [1, 3]],
    ["find(case.seen, s => s == key) != null", [4], [2, 4]],
  ]) {
    it(`end just when it holds: ${String(condition)}`, () => {
      const run = waiting(condition, 6);
      expect([4, 2].map((ref) => (run.ping({}, ref), ended(run)))).to.eql(expected);
    });
  }

  it("are held where the condition has no value, until it has one again", () => {
    const run = waiting("100 / (case.n - i) > 1000", 6);
    const holds = () => run.subject.state.tables.frames.values().filter((it) => it.kind === "hold");
    expect([4, 9].map((ref) => (run.ping({}, ref), holds().length))).to.eql([1, 0]);
  });

  it("still move their timers", () => {
    const run = waiting("key in case.seen", 6, `after 1h * (case.n + 1) { fail "late" }`);
    run.ping({}, 9);
    expect(run.subject.events.filter(({ kind }) => kind === "TIMER_MOVED")).to.have.length(6);
  });

  it("are all told of a change in one transition", () => {
    const run = waiting("any(case.seen, s => s == key)", 4500);
    const { version } = run.subject.state.case;
    run.ping({}, 4400);
    expect([ended(run), run.subject.state.case.version - version]).to.eql([[4400], 1]);
  });
});
