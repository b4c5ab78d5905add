import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { addressMessage } from "../../src/kernel/messages/address.js";
import { CaseState } from "../../src/kernel/state/case-state.js";
import { IdIndex } from "../../src/kernel/state/id-index.js";
import { releaseOf } from "../support/random/walk.js";
import { begin, HOUR, program } from "./instance.js";

const each = (width, body) => `each e = i in range(1, ${width}) join all { ${body} after 9d { } }`;

describe("a wide `each` that sets a fact and then opens a review", () => {
  const WIDTH = 7000;
  const text = program(each(WIDTH, "set case.n += 1  review r = i"));

  it("revises each review no more than once", () => {
    const run = begin(text);
    run.world.advance();
    const versions = run.tasksOf("r").map((task) => task.detail.review.version);
    expect(versions).to.have.length(WIDTH);
    expect([versions[0], Math.max(...versions), versions.at(-1)]).to.eql([2, 2, 1]);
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
    expect(answer.message).to.equal("The review has changed: it is at version 2, not 1");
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
