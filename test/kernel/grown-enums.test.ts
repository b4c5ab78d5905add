import { expect } from "chai";
import { Simulation } from "../../src/authoring/simulation.js";
import { liveConflicts } from "../../src/ir/compatibility.js";
import { releaseOf } from "../support/random/walk.js";

const pack = (members, body, types = "") => `
  enum Size { ${members} }
  type Box { size: Size }
  case C key k { k: Text  size: Size = D20  sizes: [Size] = []  out: Text = "" }
  message Go for C { k: Text }
  message Sized for C { k: Text, size: Size }
  message Told for C { k: Text, size: Size }
  role R { owner "lead"  reads *  writes size, sizes, out }
  skill Measure(size: Size) -> Box { executor code  timeout 1d  attempts 1 }
  ${types}
  workflow W() for C owner R on failure hold {
    outcome DONE(size: Size)
    wait w = Sized { after 9d { fail "late" } }
    ${body}
    complete DONE(size: w.size)
  }
  process P for C on failure hold {
    begin on Go { start W() }
    rule done on W.DONE as it { publish Told(k: case.k, size: it.size) }
    rule told on Told as told { set case.size = told.size complete }
  }`;

/** An instance of the release with two sizes, which has just been sent the third. */
function sentNewSize(body, types = "", grownTypes = types) {
  const [first, second] = [
    releaseOf(pack("D20, D40", body, types)),
    releaseOf(pack("D20, D45, D40", body, grownTypes), 2),
  ];
  const running = first.linked.get("process", "P");
  expect(liveConflicts(first.program, running, second.program)).to.eql([]);
  const world = new Simulation(first, { serve: () => () => {} });
  const { case: subject } = world.publish({ message: "Go", id: "go", payload: { k: "k" } });
  const [processId] = subject.state.tables.processes.keys();
  world.deploy(second);
  world.publish({ message: "Sized", id: "s", payload: { k: "k", size: "D45" } });
  world.advance();
  return {
    world,
    facts: () => subject.state.case.facts,
    state: () => subject.rows.processes.get(processId).state,
    alerts: () => JSON.stringify([...subject.rows.alerts.values()]),
    task: () => [...subject.state.tables.tasks.values()].at(-1),
    execute(command) {
      world.execute(subject, { processId, reason: "a test", ...command });
      world.advance();
    },
  };
}

describe("a member that a later release adds to an enum", () => {
  it("equals none that an older instance knows, and is kept, shown and published by it", () => {
    const it = sentNewSize(`
      set case.sizes = distinct([w.size, D20, w.size])
      set case.out = "\${w.size} \${w.size == D20} \${w.size != D40} \${w.size in [D20, D40]}"`);
    expect(it.facts()).to.eql({
      k: "k",
      size: "D45",
      sizes: ["D45", "D20"],
      out: "D45 false true false",
    });
    expect(it.state()).to.equal("COMPLETED");
  });

  it("is taken in a task's result, unlike a word that no release has", () => {
    const end = (size) => {
      const it = sentNewSize(`task box = Measure(w.size) set case.sizes = [box.size]`);
      const [attempt] = it.world.running.values();
      it.world.end(attempt, { state: "SUCCEEDED", result: { size } });
      it.world.advance();
      return [it.state(), it.facts().sizes];
    };
    expect(end("D45")).to.eql(["COMPLETED", ["D45"]]);
    expect(end("D53")).to.eql(["HELD", []]);
  });

  for (const [decision, correction] of [["APPROVE"], ["CORRECT", "D45"]]) {
    it(`passes a review with ${decision}, and is among the choices of its form`, () => {
      const it = sentNewSize(
        `review seen = w.size { after 1d { fail "late" } } set case.sizes = [seen]`,
      );
      const form = it.world.releases.get(1).linked.jsonSchema({ kind: "enum", name: "Size" });
      expect(form.enum).to.eql(["D20", "D40", "D45"]);
      const { id: taskId, detail } = it.task();
      const expectedVersion = detail.review.version;
      it.execute({ kind: "decideReview", taskId, decision, correction, expectedVersion });
      expect(it.facts().sizes).to.eql(["D45"]);
    });
  }

  const fee = (policy, rows) => `decision Fee(size: Size) -> Int ${policy} { ${rows} }`;
  const PRICE = `set case.out = "\${Fee(w.size)}"`;

  for (const [policy, rows, result] of [
    ["unique", "when D20 then 1 when not D20 then 2", "2"],
    ["first", "when D20 then 1 otherwise 3", "3"],
    ["any", "when not D20 then 4 when not D40 then 4", "4"],
    ["collect sum", "when D20 then 1 when * then 5", "5"],
    ["collect sum", "when D40 then 1", "0"],
  ]) {
    it(`gets ${result} from ${policy} { ${rows} }`, () => {
      expect(sentNewSize(PRICE, fee(policy, rows)).facts().out).to.equal(result);
    });
  }

  for (const [policy, rows, problem] of [
    ["unique", "when D20 then 1 when D40 then 2", "no row"],
    ["collect sum", "when D20 then 1 when D40 then 2", "no row"],
    ["unique", "when not D20 then 1 when not D40 then 2", "several rows"],
    ["any", "when not D20 then 1 when not D40 then 2", "several rows"],
  ]) {
    it(`holds at ${policy} { ${rows} } until the instance is migrated and resumed`, () => {
      const grown = fee(policy, "when D20, D40 then 1 when D45 then 9");
      const it = sentNewSize(PRICE, fee(policy, rows), grown);
      expect(it.state()).to.equal("HELD");
      expect(it.alerts()).to.include(
        `Fee has ${problem} for D45, which a later release added to Size: migrate this instance`,
      );
      it.execute({ kind: "migrate", toRelease: 2, renames: [], results: [] });
      it.execute({ kind: "resumeProcess" });
      expect([it.state(), it.facts().out]).to.eql(["COMPLETED", "9"]);
    });
  }

  it("holds where its priority would decide", () => {
    const larger =
      "decision Larger(size: Size) -> Size priority { when * then size when * then D40 }";
    const it = sentNewSize("set case.size = Larger(w.size)", larger);
    expect(it.alerts()).to.include("no priority is known for D45");
  });

  it("may get its row in a decision that an `ensure` calls", () => {
    const ruled = (members, rows) =>
      releaseOf(
        pack(members, "set case.sizes = [w.size]", fee("unique", rows)).replace(
          'out: Text = ""',
          'out: Text = "" ensure Fee(size) > 0 else "no fee"',
        ),
      );
    const old = ruled("D20, D40", "when D20 then 1 when D40 then 2");
    const conflicts = (rows) =>
      liveConflicts(
        old.program,
        old.linked.get("process", "P"),
        ruled("D20, D40, D45", rows).program,
      );
    expect(conflicts("when D20 then 1 when D40 then 2 when D45 then 3")).to.eql([]);
    expect(conflicts("when D20 then 1 when D40, D45 then 2")).to.eql([]);
    expect(conflicts("when D20 then 0 when D40, D45 then 2")).to.not.eql([]);
  });
});

describe("an Int that a later release makes a Decimal", () => {
  const widened = (type, body) => `
    case C key k { k: Text  n: ${type} = 0  all: [${type}] = [] }
    message Go for C { k: Text }
    message Paid for C keep 1d { k: Text, n: ${type} }
    role R { owner "lead"  reads *  writes n, all }
    workflow W() for C owner R on failure hold { outcome DONE  ${body}  complete DONE }
    process P for C on failure hold { begin on Go { start W() }  rule done on W.DONE { complete } }`;

  it("is read as one from stored facts and kept messages", () => {
    const world = new Simulation(releaseOf(widened("Int", "set case.n = 2 set case.all = [3]")));
    const { case: subject } = world.publish({ message: "Go", id: "1", payload: { k: "k" } });
    world.publish({ message: "Paid", id: "2", payload: { k: "k", n: 5 } });
    world.advance();
    const body = `wait paid = Paid { where it.n == 5  after 1h { fail "late" } }
      set case.n = case.n + sum(case.all) + paid.n + 0.5`;
    world.deploy(releaseOf(widened("Decimal", body), 2));
    world.publish({ message: "Go", id: "3", payload: { k: "k" } });
    world.advance();
    expect(subject.state.case.facts.n).to.equal("10.5");
  });
});
