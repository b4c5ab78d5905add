import { expect } from "chai";
import { recordCase } from "../../src/authoring/replay/record-case.js";
import { replayCase } from "../../src/authoring/replay/replay-case.js";
import { historyOf } from "../../src/authoring/replay/summary.js";
import { asJson } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk, walkWithWorker } from "../support/random/walk.js";

function stroll(walk, steps) {
  for (; steps > 0; steps--) {
    const command = walk.next();
    while (walk.apply(command).answer === "again");
  }
}

function replay(walk, tried = walk.releases.current) {
  const recording = asJson(recordCase(asJson(historyOf(walk.subject)), walk.releases, walk.now));
  return replayCase(recording, { tried, recorded: walk.releases.get, table: () => undefined });
}

describe("a replay of random programs under random commands", () => {
  it("is the same under unchanged definitions", () =>
    forSeeds(70, (seed) => {
      const walk =
        seed % 2 ? walkWithWorker(seed) : new Walk(seed, releaseOf(randomProgram(seed).text));
      stroll(walk, 70);
      expect(replay(walk)).to.eql({ is: "same" });
    }));

  it("is the same across a migration with renames", () =>
    forSeeds(20, (seed) => {
      const first = randomProgram(seed);
      const walk = new Walk(seed, releaseOf(first.text));
      stroll(walk, 15);
      const [process] = walk.subject.state.tables.processes.values();
      if (!process) return;
      walk.deploy(releaseOf(randomProgram(seed, { prefix: "b" }).text, 2));
      const command = { kind: "migrate", processId: process.id, toRelease: 2, reason: "a test" };
      walk.apply({ ...command, renames: first.renamesTo("b"), results: [] });
      stroll(walk, 25);
      expect(replay(walk)).to.eql({ is: "same" });
    }));

  it("gives every verdict under edited definitions, and never blames the history", async () => {
    const verdicts = new Set();
    await forSeeds(25, (seed) => {
      const walk = new Walk(seed, releaseOf(randomProgram(seed).text));
      stroll(walk, 50);
      const verdict = replay(walk, releaseOf(randomProgram(seed, { edit: seed + 2 }).text));
      if (verdict.is === "incomplete") expect(verdict.why).to.include("never recorded");
      verdicts.add(verdict.is);
    });
    expect([...verdicts]).to.have.members(["same", "different", "incomplete"]);
  });
});
