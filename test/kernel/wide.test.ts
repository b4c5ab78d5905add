import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { addressMessage } from "../../src/kernel/messages/address.js";
import { CaseState } from "../../src/kernel/state/case-state.js";
import { IdIndex } from "../../src/kernel/state/id-index.js";
import { reviewVersion } from "../../src/kernel/state/review-version.js";
import { DEFAULT_LIMITS } from "../../src/values/limits.js";
import { releaseOf } from "../support/random/walk.js";
import { begin, HOUR, program } from "./instance.js";

const each = (width, body) => `each e = i in range(1, ${width}) join all { ${body} after 9d { } }`;

describe("a wide `each` that sets a fact and then opens a review", () => {
  const WIDTH = 7000;
  const text = program(each(WIDTH, "set case.n += 1  review r = i"));

  it("revises the reviews without writing them again", () => {
    const run = begin(text);
    run.world.advance();
    const [tasks, { revised }] = [run.tasksOf("r"), run.subject.state.case.ledger];
    expect(tasks.filter(({ detail }) => detail.review.version === 1)).to.have.length(WIDTH);
    expect(reviewVersion(tasks[0], revised)).to.be.above(1);
    expect(reviewVersion(tasks.at(-1), revised)).to.equal(1);
  });

  it("takes no decision on a review that was looked at before the last of them had opened", () => {
    const release = releaseOf(text);
    const go = { message: "Go", id: "go", payload: { k: "k" } };
    const { address, command } = addressMessage(release, go, 0);
    const state = CaseState.empty(address);
    const apply = (next) => decide({ current: release }, state, next, { now: 1, seed: "seed" });
    const [{ id: taskId }] = apply(command).changes.tasks;
    const approval = { kind: "decideReview", taskId, expectedVersion: 1, decision: "APPROVE" };
    let answer;
    do answer = apply(approval).answer;
    while (answer === "again");
    expect(answer.message).to.match(/^The review has changed: it is at version \d+, not 1$/);
  });
});

describe("a wide `each` of waits that any of the kept messages would match", () => {
  /** Runs it, and counts the ids that the indexes give. */
  function lookUpsFor(width) {
    const run = begin(program(`sleep z = 1h  ${each(width, "wait w = Ping")}`));
    for (let ref = 0; ref < width; ref++) run.ping({}, ref);
    const { oldest, list } = Object.getOwnPropertyDescriptors(IdIndex.prototype);
    let lookUps = 0;
    const counting = ({ value: method }) =>
      function (...given) {
        const found = method.apply(this, given);
        lookUps += [found].flat().length;
        return found;
      };
    Object.assign(IdIndex.prototype, { oldest: counting(oldest), list: counting(list) });
    try {
      run.world.advance(HOUR);
    } finally {
      Object.defineProperties(IdIndex.prototype, { oldest, list });
    }
    expect(run.tasksOf("w").map(({ result }) => result.ref)).to.eql([...Array(width).keys()]);
    return lookUps;
  }

  it("takes them oldest first, with work in proportion to its width", () => {
    expect(lookUpsFor(500) / lookUpsFor(50)).to.be.within(8, 11);
  });
});

describe("ending more branches than one transition may", () => {
  const WIDTH = 2100;
  const undone = (run) => run.tasksOf("t.undo").map(({ input }) => input.n);
  const cancel = (run, force = false) => {
    const command = { kind: "cancelProcess", processId: run.processId, reason: "why", force };
    return run.execute(command);
  };
  /** Only its last branch has a task, whose undo reads a value from outside the `each`. */
  const lastHasTask = `let base = 7  ${each(
    WIDTH,
    `if i == ${WIDTH} { task t = Do(n: i) { undo Undo(n: base + t) } }  wait w = Ping`,
  )}`;

  it("takes several, which start no attempt of the branches that are left", () => {
    const release = releaseOf(program(each(WIDTH, "task t = Do(n: i)")));
    const go = { message: "Go", id: "go", payload: { k: "k" } };
    const { address, command } = addressMessage(release, go, 0);
    const state = CaseState.empty(address);
    const apply = (next, worker?) =>
      decide({ current: release }, state, next, { now: 1, seed: "seed", worker });
    apply(command);
    while (state.case.ledger.backlog) apply({ kind: "wake" });
    const worker = { id: "worker", take: () => "code" };
    const [processId] = state.tables.processes.keys();
    const first = apply({ kind: "cancelProcess", processId, reason: "why" }, worker);
    const second = apply({ kind: "wake" }, worker);
    expect([first, second].map(({ changes }) => changes.tasks.length)).to.eql([2000, 100]);
    expect([...first.started, ...second.started]).to.eql([]);
    expect([second.changes.processes[0].state, state.tables.frames.size]).to.eql(["CANCELLED", 0]);
  });

  it("awaits and undoes an attempt among the last, with the values around it", () => {
    const run = begin(program(lastHasTask));
    run.world.advance();
    cancel(run);
    run.finish("t", 1);
    expect(undone(run)).to.eql([8]);
    run.finish("t.undo", null);
    expect(run.state()).to.equal("CANCELLED");
  });

  it("skips the undos of the last too, if it is forced", () => {
    const run = begin(program(lastHasTask));
    run.world.advance();
    run.finish("t", 1);
    cancel(run, true);
    expect([run.state(), undone(run)]).to.eql(["CANCELLED", []]);
  });
});

describe("the widest `each`", () => {
  it("has room under the default limits", () => {
    const run = begin(program(each(1000, "wait w = Ping { where it.ref == i }")));
    run.world.advance();
    const { caseBytes, eachItems } = DEFAULT_LIMITS;
    expect((run.subject.state.bytes / 1000) * eachItems).to.be.below(caseBytes);
  });
});
