import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { CommitBatch } from "../../src/store/cases/commit-batch.js";
import { loadCases } from "../../src/store/cases/load-cases.js";
import { Snapshot } from "../../src/store/cases/snapshot.js";
import { openMigrated } from "../support/migrated.js";
import { dice } from "../support/random/dice.js";
import { asJson } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk } from "../support/random/walk.js";

/** The same program, with a skill that runs in a worker and whose results are long. */
function wordy(text) {
  return `type Page { n: Int, text: Text } ${text}`
    .replaceAll("executor external", "executor code")
    .replace("skill Do(n: Int) -> Int", "skill Do(n: Int) -> Page")
    .replace(/(task\d+) \?\? 0/g, "$1?.n ?? 0")
    .replace(/(task\d+)(?= \+)/g, "$1.n");
}

function withLongResult(command, { tables }) {
  if (tables.tasks.get(command.taskId)?.skill !== "Do") return command;
  const page = (n) =>
    n === undefined ? n : { n, text: `"貨\\${command.taskId}`.repeat(1 + n * 5) };
  const { end, result, correction } = command;
  if (end) return { ...command, end: { ...end, result: page(end.result) } };
  return { ...command, result: page(result), correction: page(correction) };
}

const liveRows = ({ case: row, tables }) =>
  asJson([row, Object.values(tables).map((rows) => rows.values())]);

describe("a random case that two processes write by turns", () => {
  let database;
  before(async () => (database = await openMigrated()));
  after(() => database.close());

  async function load(tenant, address, known?) {
    const [{ snapshot }] = await loadCases(database, [{ tenant, address, known, messageIds: [] }]);
    return snapshot;
  }

  /** Says whether it won. The snapshot follows the write, or goes back. */
  async function commit(tenant, snapshot, changes) {
    const batch = new CommitBatch();
    const write = batch.add({
      tenant,
      snapshot,
      changes,
      release: undefined,
      now: 0,
      wakeAt: null,
      jobs: [],
    });
    const { winners } = await batch.commit(database);
    if (winners) snapshot.rewind(write);
    else snapshot.advance(write);
    return !winners;
  }

  it("is read back as it was decided, whole or by difference, with each task once", async () => {
    const seen = { citations: 0, losses: 0, migrations: 0 };
    await forSeeds(20, async (seed) => {
      const [tenant, random] = [`t${seed}`, dice(seed + 1)];
      const [first, second] = [randomProgram(seed), randomProgram(seed, { prefix: "é" })];
      const walk = new Walk(seed, releaseOf(wordy(first.text)));
      const { state: model, address } = walk.subject;
      const snapshots = [Snapshot.absent(address), Snapshot.absent(address)];
      const taskStates = new Map();

      function nextCommand() {
        const [processId] = model.tables.processes.keys();
        if (!processId || walk.releases.current.number === 2 || !random.chance(4)) {
          return withLongResult(walk.next(), model);
        }
        walk.deploy(releaseOf(wordy(second.text), 2));
        seen.migrations++;
        const renames = first.renamesTo("é");
        return { kind: "migrate", processId, toRelease: 2, renames, results: [], reason: "a test" };
      }

      for (let write = 0, turn = 0; write < 25; write++) {
        if (random.chance(35)) turn = 1 - turn;
        const known = snapshots[turn];
        if (known.stamp !== null && known.stamp !== snapshots[1 - turn].stamp) {
          if (known.stored.version < model.case.version) {
            const context = { ...walk.contextOf({}), now: walk.now + 3 * 3_600_000 };
            const { changes } = decide(walk.releases, known.state, { kind: "wake" }, context);
            expect(await commit(tenant, known, changes ? [changes] : [])).to.equal(false);
            seen.losses++;
          }
        }
        const snapshot = (snapshots[turn] = await load(tenant, address, known));
        if (known.stamp !== null) expect(snapshot, "it is continued").to.equal(known);
        expect(liveRows(snapshot.state)).to.eql(liveRows(model));

        const changes = [];
        for (let commands = 1 + random.below(3); commands > 0; commands--) {
          const command = nextCommand();
          const outcome = decide(walk.releases, snapshot.state, command, walk.contextOf(command));
          if (outcome.changes) changes.push(outcome.changes);
          const decided = walk.apply(command).changes;
          for (const { id, state } of decided?.tasks ?? []) taskStates.set(id, state);
        }
        if (changes.length > 0) expect(await commit(tenant, snapshot, changes)).to.equal(true);

        const afresh = await load(tenant, address);
        expect(liveRows(afresh.state)).to.eql(liveRows(model));
        for (const { citations } of afresh.rows.values()) {
          if (citations) seen.citations++;
        }
      }
      const text = "select id, state from waybill.tasks where tenant = $1 order by id";
      const { rows } = await database.pool.query({ text, values: [tenant], rowMode: "array" });
      expect(rows).to.eql([...taskStates].sort(([one], [other]) => one - other));
    });
    for (const [what, count] of Object.entries(seen)) expect(count, what).to.be.above(5);
  });
});
