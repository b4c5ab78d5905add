import { expect } from "chai";
import { isAlwaysMigratable } from "../../src/ir/migratable.js";
import { decide } from "../../src/kernel/decide.js";
import { dice } from "../support/random/dice.js";
import { asJson, reloaded, watcher } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk } from "../support/random/walk.js";

/** A walk that has been stopped at some point with a live instance, or undefined. */
function walkTo(seed, release) {
  const walk = new Walk(seed, release);
  const check = watcher(walk.subject);
  for (let steps = 1 + dice(seed + 1).below(30); steps > 0; steps--) check(walk.apply(walk.next()));
  const [process] = walk.subject.state.tables.processes.values();
  return process && { walk, check, processId: process.id };
}

const migration = (processId, toRelease, more = {}) => ({
  kind: "migrate",
  processId,
  toRelease,
  renames: [],
  results: [],
  reason: "a test",
  ...more,
});

const liveRows = (subject) => {
  const { case: row, tables } = reloaded(subject);
  return [row, Object.values(tables).map((rows) => [...rows.values()].sort((a, b) => a.id - b.id))];
};

/** Events without what a migration is meant to change: names, and the numbers of versions. */
function story({ changes, answer }, lastIdBefore) {
  const events = (changes?.events ?? []).map(({ kind, at, taskId, data }) => {
    const { version: _, release: __, ...rest } = data;
    return { kind, at, taskId, ...rest };
  });
  // A workflow that starts later derives its tokens from the new names, and nobody holds those yet.
  const tokens = (changes?.tasks ?? [])
    .filter(({ workflowId }) => workflowId <= lastIdBefore)
    .map(({ detail }) => [detail.waitToken, detail.idempotencyKey]);
  const text = JSON.stringify([events, tokens, answer.code]);
  return JSON.parse(
    text.replace(/\b[ab](?=(Main|Side|[a-z]+\d+|poke|part|many|due|side|done)\b)/g, ""),
  );
}

describe("migrating random programs at random points", () => {
  it("changes nothing in what follows when the releases differ only by renames, there and back", () =>
    forSeeds(35, (seed) => {
      const [first, second] = [randomProgram(seed), randomProgram(seed, { prefix: "b" })];
      const original = releaseOf(first.text);
      const [still, moved] = [walkTo(seed, original), walkTo(seed, original)];
      if (!moved) return;
      const { walk, check, processId } = moved;
      const { lastId } = walk.subject.state.case.ledger;
      const hops = [
        [releaseOf(second.text, 2), first.renamesTo("b")],
        [releaseOf(first.text, 3), second.renamesTo("a")],
      ];
      for (const [release, renames] of hops) {
        if (!walk.subject.state.tables.processes.has(processId)) return;
        walk.deploy(release);
        const outcome = walk.apply(migration(processId, release.number, { renames }));
        check(outcome);
        expect(outcome.answer.migration).to.deep.include({ state: "MIGRATED", blockers: [] });
        const kinds = outcome.changes.events.map(({ kind }) => kind);
        // Kept messages are offered again, and a `where` that reads facts may now take one.
        if (kinds[1] === "MESSAGE_DISPATCHED") return;
        expect(kinds).to.eql(["PROCESS_MIGRATED"]);
        for (let step = 0; step < 15; step++) {
          const [command, same] = [walk.next(), still.walk.next()];
          if (command.toStep?.slice(1) !== same.toStep?.slice(1)) return;
          const next = walk.apply(command);
          check(next);
          expect(story(next, lastId)).to.eql(story(still.walk.apply(same), lastId));
          if (!walk.subject.state.tables.processes.has(processId)) return;
        }
      }
    }));

  it("moves all that is open into a flow, where it goes on, or back out to where it was", async () => {
    const places = ({ state }) =>
      [...state.tables.frames.values(), ...state.tables.tasks.values()]
        .filter(({ ended }) => !ended)
        .sort((a, b) => a.id - b.id)
        .map(({ id, parent, at, step, status, keys, open, subject, detail }) =>
          asJson([id, parent, at, step, status, keys, open, subject, detail?.frameId]),
        );
    let moved = 0;
    await forSeeds(40, (seed) => {
      const { text, renamesIntoFlow: renames } = randomProgram(seed);
      const stopped = walkTo(seed, releaseOf(text));
      if (!stopped) return;
      const { walk, check, processId } = stopped;
      // What a join has kept runs on after its workflow's end, when no call can be open.
      const live = [...walk.subject.state.tables.workflows.values()];
      if (live.some(({ progress }) => progress.ending)) return;
      const before = places(walk.subject);
      walk.deploy(releaseOf(randomProgram(seed, { inFlow: true }).text, 2));
      const there = walk.apply(migration(processId, 2, { renames }));
      check(there);
      // The flow has an `alert` for each `handoff`, and an undo that has begun lacks its parameter.
      for (const { code, step } of there.answer.migration.blockers) {
        expect(`${code} ${step}`).to.match(/^STATEMENT_UNMATCHED|^RESULT_MISSING .*all\.p$/);
      }
      if (!there.changes) return;
      moved++;
      if (seed % 2 === 0 && there.changes.events.length === 1) {
        const back = renames.map(({ from, to }) => ({ from: to, to: from }));
        check(walk.apply(migration(processId, 1, { renames: back })));
        expect(places(walk.subject)).to.eql(before);
      }
      const { workflows } = walk.subject.state.tables;
      for (let step = 0; step < 15; step++) check(walk.apply(walk.next()));
      while (workflows.size > 0 && walk.steps < 3000)
        check(walk.apply(walk.next({ helpful: true })));
      expect([...workflows.values()]).to.eql([]);
    });
    expect(moved).to.be.above(20);
  });

  it("does what its plan said, changes nothing if it is blocked, and leaves a sound instance", async () => {
    const seen = new Set();
    await forSeeds(85, (seed) => {
      const stopped = walkTo(seed, releaseOf(randomProgram(seed).text));
      if (!stopped) return;
      const { walk, check, processId } = stopped;
      walk.deploy(releaseOf(randomProgram(seed, { edit: seed + 2 }).text, 2));
      const command = migration(processId, 2);
      const before = liveRows(walk.subject);
      const plan = decide(walk.releases, reloaded(walk.subject), command, walk.contextOf(command));
      const outcome = walk.apply(command);
      check(outcome);
      const { state, blockers, effects } = outcome.answer.migration;
      expect(asJson(outcome.answer)).to.eql(asJson(plan.answer));
      for (const { code } of [...blockers, ...effects]) seen.add(code);
      if (state === "BLOCKED") {
        const [from, to] = [1, 2].map((number) => walk.releases.get(number).program);
        const isAtStep = blockers.every(({ code }) => code !== "STATEMENT_UNMATCHED");
        expect(isAtStep && isAlwaysMigratable(from, to, "P"), "called compatible").to.equal(false);
        expect(outcome.changes).to.equal(null);
        expect(liveRows(walk.subject)).to.eql(before);
      }
      const { workflows } = walk.subject.state.tables;
      for (let step = 0; step < 15; step++) check(walk.apply(walk.next()));
      while (workflows.size > 0 && walk.steps < 3000)
        check(walk.apply(walk.next({ helpful: true })));
      expect([...workflows.values()]).to.eql([]);
    });
    expect([...seen]).to.include.members([
      "STEP_UNMATCHED",
      "RESULT_MISSING",
      "TIMER_MOVED",
      "TIMER_ADDED",
      "STEP_CHANGES",
    ]);
  });

  it("changes nothing if the instance has moved on since its version was read", () =>
    forSeeds(10, (seed) => {
      const { text } = randomProgram(seed);
      const stopped = walkTo(seed, releaseOf(text));
      if (!stopped) return;
      const { walk, processId } = stopped;
      walk.deploy(releaseOf(text, 2));
      const before = liveRows(walk.subject);
      const version = walk.subject.state.case.ledger.instances[processId];
      const { answer, changes } = walk.apply(
        migration(processId, 2, { expectedVersion: version - 1 }),
      );
      expect(answer.migration).to.include({ state: "CONFLICT", version });
      expect(changes).to.equal(null);
      expect(liveRows(walk.subject)).to.eql(before);
    }));
});
