import { expect } from "chai";
import { eraseIn } from "../../src/kernel/erasure/erase-in.js";
import { CaseState, TABLE_NAMES } from "../../src/kernel/state/case-state.js";
import { asJson } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk } from "../support/random/walk.js";

/** Erases every word. It spares what a real erasure would refuse: keys, ids and instants. */
const eraser = (stored) =>
  /^(k|m\d+.*|[0-9a-f]{32}|\d{4}-\S+Z)$/s.test(stored) ? stored : stored.replace(/[a-z]+/gi, "?");

function erased({ case: row, tables }) {
  const lists = TABLE_NAMES.map((name) => [name, [...tables[name].values()]]);
  const ledger = eraseIn("ledger", asJson(row.ledger), eraser);
  return CaseState.load(
    { ...row, ledger },
    eraseIn("rows", asJson(Object.fromEntries(lists)), eraser),
  );
}

const course = ({ changes }) =>
  changes?.events.map(({ kind, taskId, data }) => [kind, taskId, data.step, data.state]);

describe("random programs whose every word is erased after each command", () => {
  it("take the same course", () =>
    forSeeds(10, (seed) => {
      const release = releaseOf(randomProgram(seed).text);
      const [plain, twin] = [new Walk(seed, release), new Walk(seed, release)];
      for (let step = 0; step < 50; step++) {
        expect(course(twin.apply(twin.next()))).to.eql(course(plain.apply(plain.next())));
        expect(twin.subject.state.dueAt).to.equal(plain.subject.state.dueAt);
        twin.subject.state = erased(twin.subject.state);
      }
    }));
});
