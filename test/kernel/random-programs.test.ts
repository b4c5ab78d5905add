import { expect } from "chai";
import { decide } from "../../src/kernel/decide.js";
import { CommitBatch } from "../../src/store/cases/commit-batch.js";
import { loadCases } from "../../src/store/cases/load-cases.js";
import { verifyDatabase } from "../../src/store/verify.js";
import { openMigrated } from "../support/migrated.js";
import { asJson, reloaded, watcher } from "../support/random/invariants.js";
import { randomProgram } from "../support/random/program.js";
import { forSeeds } from "../support/random/seeds.js";
import { releaseOf, Walk, walkWithWorker } from "../support/random/walk.js";

const walkOf = (seed, key?) => new Walk(seed, releaseOf(randomProgram(seed).text), key);
const told = ({ changes, answer }) => asJson([changes, answer.message ?? answer]);

describe("random programs under random commands", () => {
  it("keep the invariants, and come to an end once all is answered", () =>
    forSeeds(50, (seed) => {
      const walk = walkOf(seed);
      const check = watcher(walk.subject);
      for (let step = 0; step < 60; step++) check(walk.apply(walk.next()));
      const { workflows } = walk.subject.state.tables;
      while (workflows.size > 0 && walk.steps < 3000)
        check(walk.apply(walk.next({ helpful: true })));
      expect([...workflows.values()]).to.eql([]);
    }));

  it("decide the same on a state that has just been loaded", () =>
    forSeeds(20, (seed) => {
      const walk = walkOf(seed);
      for (let step = 0; step < 60; step++) {
        const command = walk.next();
        const afresh = decide(
          walk.releases,
          reloaded(walk.subject),
          command,
          walk.contextOf(command),
        );
        expect(told(afresh)).to.eql(told(walk.apply(command)));
      }
    }));

  describe("on PostgreSQL", () => {
    let database;
    before(async () => (database = await openMigrated()));
    after(() => database.close());

    /** `cache` holds the snapshot of the process whose turn it is, if that keeps one. */
    async function applyStored(tenant, walk, command, cache) {
      const messageIds = command.messageId ? [command.messageId] : [];
      const request = { tenant, address: walk.subject.address, known: cache.snapshot, messageIds };
      const [{ snapshot, earlier }] = await loadCases(database, [request]);
      const context = {
        ...walk.contextOf(command),
        earlier: earlier.get(command.messageId) ?? undefined,
      };
      const outcome = decide(walk.releases, snapshot.state, command, context);
      cache.snapshot = snapshot;
      if (!outcome.changes) return outcome;
      const stored = {
        tenant,
        snapshot,
        changes: [outcome.changes],
        jobs: [],
      };
      const batch = new CommitBatch();
      const write = batch.add({
        ...stored,
        release: undefined,
        now: walk.now,
        wakeAt: snapshot.state.dueAt,
      });
      expect((await batch.commit(database)).winners).to.equal(undefined);
      snapshot.advance(write);
      return outcome;
    }

    it("give the same history as in memory, loaded afresh or caught up by turns", async () => {
      // No release is stored, so `verify` cannot know that `All` is broadcast.
      const broadcasts = new Set();
      await forSeeds(15, async (seed) => {
        const [tenant, walk] = [`t${seed}`, seed % 3 ? walkWithWorker(seed) : walkOf(seed)];
        const [one, other] = [{}, {}];
        for (let step = 0; step < 50; step++) {
          const command = walk.next();
          const cache = [one, one, other, {}, other][step % 5];
          expect(told(await applyStored(tenant, walk, command, cache))).to.eql(
            told(walk.apply(command)),
          );
        }
        for (const { message, messageId } of walk.subject.rows.dispatches.values()) {
          if (message === "All") broadcasts.add(`${tenant} Message ${messageId}`);
        }
        const sql =
          "select kind, version, data from waybill.events where tenant = $1 order by commit_id, n";
        const history = walk.subject.events.map(({ kind, version, data }) => ({
          kind,
          version,
          data,
        }));
        expect((await database.pool.query(sql, [tenant])).rows).to.eql(asJson(history));
      });
      const isBroken = ({ tenant, detail }) =>
        !broadcasts.has(`${tenant} ${detail.split(" was taken")[0]}`);
      expect((await verifyDatabase(database)).filter(isBroken)).to.eql([]);
    });
  });
});
