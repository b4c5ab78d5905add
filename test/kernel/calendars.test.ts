import { expect } from "chai";
import { begin as beginInstance, codes, HOUR, program } from "./instance.js";

/** A Tuesday. */
const START = Date.UTC(2030, 0, 1);
const calendar = (more = "") => `table Off key day { day: Date }
  calendar K "UTC" { open mon..fri "08:00".."16:00"  closed Off  ${more} }`;
const onCalendar = (body, more = "", rules = "") => program(body, { types: calendar(more), rules });
const NOTE = `{ set case.seen += "\${now}" }`;
const noted = (clause) => `wait w = Ping { ${clause} ${NOTE}  after 90d { } }`;

/** The days and hours at which the program has noted the time, once so many days have passed. */
function seenBy(run, days) {
  run.world.advance(START + days * 24 * HOUR - run.world.clock.now);
  return run.facts().seen.map((instant) => instant.slice(8, 13));
}

function closeOn({ world }, ...days) {
  const rows = days.map((day) => ({ day }));
  world.tables.load(world.releases.current.linked, "Off", rows, START);
}

function begin(text) {
  return beginInstance(
    text,
    undefined,
    (world) => text.includes("table Off") && closeOn({ world }),
  );
}

function setN(run, n) {
  run.execute({
    kind: "correctFacts",
    facts: { n },
    expectedVersion: run.subject.state.case.version,
  });
}

describe("a timer in working time", () => {
  const TIMERS = {
    after: noted("after 10h of K"),
    remind: noted("remind 10h of K"),
    sleep: `sleep z = 10h of K  if true ${NOTE}`,
    "a function": noted("after addWorkingTime(now, 10h, K)"),
    "kept branches": `parallel p join any keep { branch a { }  branch b { wait w = Ping }  after 10h of K { } }  if true ${NOTE}`,
  };
  const dueOf = (run) =>
    new Date(run.subject.state.indexes.timers.first().due).toISOString().slice(8, 13);

  for (const [kind, body] of Object.entries(TIMERS)) {
    const text = (more) => onCalendar(`${body}  sleep rest = 60d`, more);

    it(`is put off when it falls due on a day that was closed meanwhile: ${kind}`, () => {
      const run = begin(text());
      closeOn(run, "2030-01-02");
      expect(dueOf(run)).to.equal("02T10");
      seenBy(run, 2);
      expect(dueOf(run)).to.equal("03T10");
      expect(run.subject.events.filter((it) => it.kind === "TIMER_MOVED")).to.have.length(1);
      expect(seenBy(run, 9)).to.eql([kind === "kept branches" ? "01T00" : "03T10"]);
    });

    it(`moves in a migration that changes only the calendar: ${kind}`, () => {
      const run = begin(text(`closed "2030-01-02"`));
      expect(codes(run.migrate(text()).effects).join()).to.match(/^TIMER_MOVED \S+$/);
      expect(dueOf(run)).to.equal("02T10");
    });
  }

  it("puts off an `at` rule too, unless that reads `now`", () => {
    const rule = (from) => `rule r at addWorkingTime(${from}, 10h, K) ${NOTE}`;
    const seen = ["process.startedAt", "now"].map((from) => {
      const run = begin(onCalendar("sleep rest = 60d", "", rule(from)));
      closeOn(run, "2030-01-02");
      return seenBy(run, 3);
    });
    expect(seen).to.eql([["03T10"], ["02T10"]]);
  });

  it("does not bring back a reminder that has fired, when another timer is put off", () => {
    const run = begin(
      onCalendar(`wait w = Ping { remind 9h of K ${NOTE}  after 10h of K ${NOTE} }`),
    );
    seenBy(run, 1 + 9.5 / 24);
    closeOn(run, "2030-01-02");
    expect(seenBy(run, 9)).to.eql(["02T09", "03T10"]);
  });

  it("stays where an operator has put it", () => {
    const run = begin(onCalendar(`wait w = Ping { after 10h of K ${NOTE} }`));
    run.execute({ kind: "moveTimer", taskId: run.tasksOf("w")[0].id, to: START + HOUR });
    expect(seenBy(run, 9)).to.eql(["01T01"]);
  });

  it("works in a flow", () => {
    const types = `${calendar()} flow Rest(time: Duration) -> Instant { sleep z = time of K  return z }`;
    const run = begin(program(`call c = Rest(time: 10h)  if true ${NOTE}`, { types }));
    expect(seenBy(run, 9)).to.eql(["02T10"]);
  });

  it("follows a fact", () => {
    const run = begin(onCalendar(noted("after 4h + 1h * case.n of K")));
    setN(run, 30);
    expect(seenBy(run, 9)).to.eql(["07T10"]);
  });

  it("holds its workflow if the calendar will never be open for long enough", () => {
    const types = `calendar K "UTC" { open "2030-01-01" "08:00".."09:00" }`;
    const { subject } = begin(program(noted("after 2h of K"), { types }));
    expect(JSON.stringify(subject.events)).to.include("K is not open for that long");
  });
});

describe("`remind every` in working time", () => {
  const EVERY = noted("remind every 6h + 1h * case.n of K");

  it("keeps its rhythm over nights and weekends", () => {
    expect(seenBy(begin(onCalendar(EVERY)), 7)).to.eql([
      "01T14",
      "02T12",
      "03T10",
      "03T16",
      "04T14",
      "07T12",
    ]);
  });

  it("neither skips nor repeats one for a day that was closed meanwhile", () => {
    const run = begin(onCalendar(EVERY));
    seenBy(run, 1);
    closeOn(run, "2030-01-02");
    expect(seenBy(run, 4)).to.eql(["01T14", "03T12", "04T10", "04T16"]);
  });

  it("counts a new period from the step's start", () => {
    const run = begin(onCalendar(EVERY));
    seenBy(run, 1);
    setN(run, 3);
    expect(seenBy(run, 3)).to.eql(["01T14", "02T09", "03T10"]);
  });

  it("moves in a migration to a calendar that differs only after its first time", () => {
    const run = begin(onCalendar(EVERY, `closed "2030-01-02"`));
    seenBy(run, 1);
    expect(run.migrate(onCalendar(EVERY, `closed "2030-01-02", "2031-01-01"`)).effects).to.eql([]);
    expect(codes(run.migrate(onCalendar(EVERY)).effects)).to.eql(["TIMER_MOVED W.w"]);
    expect(seenBy(run, 2)).to.eql(["01T14", "02T12"]);
  });
});
