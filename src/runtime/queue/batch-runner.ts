import type pg from "pg";
import { KeptNotLoaded } from "../../kernel/state/case-state.js";
import { type Commit, CommitBatch } from "../../store/cases/commit-batch.js";
import { Snapshot } from "../../store/cases/snapshot.js";
import type { Database } from "../../store/database.js";
import { lockCase, shareRelease, tryLockCases } from "../../store/locks.js";
import { inTransaction, LIFT_TIMEOUTS } from "../../store/transaction.js";
import { ValueNotLoaded } from "../../values/left-out.js";
import type { Limits } from "../../values/limits.js";
import type { ReleaseCache } from "../release-cache.js";
import type { TableCache } from "../tables/table-cache.js";
import type { PendingChange } from "./pending-change.js";
import { DecisionFault, type CommandDecider } from "./command-decider.js";
import { type QueuedCase, LOSSES_BEFORE_LOCK, usesNewestRelease } from "./queued-case.js";
import type { QueuedCases } from "./queued-cases.js";
import { CaseLoader } from "./case-loader.js";
import { asError, type CommitOutcomes, type OutcomeServices } from "./commit-outcomes.js";
import { TableNotAtHand } from "./table-reads.js";

/** A batch is closed once it is this big, or has kept the thread this long. */
const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_MS = 40;
/** How long a case waits before it asks again for the memory to be loaded. */
const MEMORY_WAIT_MS = 100;

/** Where a test can delay a batch, or make it fail. */
export type PausePoint = "before-commit" | "after-commit" | "locked";

export interface BatchServices extends OutcomeServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly tables: TableCache;
  readonly decider: CommandDecider;
  readonly pause?: ((point: PausePoint) => Promise<void> | void) | undefined;
}

/** Runs each kind of batch. No method rejects, and each puts its cases back in the queue. */
export class BatchRunner {
  private readonly loader: CaseLoader;
  private readonly spareBatches: CommitBatch[] = [];

  constructor(
    private readonly services: BatchServices,
    private readonly cases: QueuedCases,
    private readonly outcomes: CommitOutcomes,
    limits: Limits,
  ) {
    this.loader = new CaseLoader({ ...services, limits }, cases, outcomes);
  }

  async load(taken: Iterable<QueuedCase>): Promise<void> {
    const cases: QueuedCase[] = [];
    for (const queued of taken) {
      if (queued.snapshot || queued.mustLoad || !this.loader.newCases.expectsNewCase(queued)) {
        cases.push(queued);
      } else {
        queued.snapshot = Snapshot.absent(queued.caseRef.address);
        this.outcomes.requeue(queued);
      }
    }
    if (cases.length === 0) return;
    try {
      await this.loader.read(cases);
      for (const queued of cases) this.outcomes.requeue(queued);
    } catch (error) {
      for (const queued of cases) this.outcomes.failed(queued, error);
    }
  }

  /** Decides as many of the cases as fit a batch, and commits them in one statement. */
  async commit(cases: Iterator<QueuedCase, void>): Promise<void> {
    const { database, pause } = this.services;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    const changes: PendingChange[] = [];
    for (const [queued, pending] of this.fill(batch, cases)) {
      if (pending?.write) changes.push(pending);
      else this.outcomes.concludeUnwritten(queued, pending);
    }
    let commit: Commit | undefined;
    try {
      if (changes.length > 0) {
        if (pause) await pause("before-commit");
        commit = await batch.commit(database);
        if (pause) await pause("after-commit");
      }
    } catch (error) {
      for (const pending of changes) this.outcomes.failed(pending.queued, error, pending);
      return;
    }
    this.spareBatches.push(batch);
    if (commit) this.outcomes.conclude(changes, commit);
  }

  /** Waits for the case's lock, and only then reads, decides and writes, so it cannot lose. */
  commitUnderLock(queued: QueuedCase): Promise<void> {
    const { releases } = this.services;
    const { tenant, address } = queued.caseRef;
    return this.underLock([queued], async (client) => {
      if (queued.isLarge) await client.query(LIFT_TIMEOUTS);
      await lockCase(client, tenant, address);
      if (queued.wantedTables || queued.needsRelease || queued.requests.some(usesNewestRelease)) {
        releases.forgetAfter(tenant, await shareRelease(client, tenant));
      }
      return [queued];
    });
  }

  /** One large case at a time is loaded or written, so that the others are not kept waiting. */
  async commitLarge(queued: QueuedCase): Promise<void> {
    const { caseRef, neededMemory } = queued;
    queued.isLarge = true;
    if (neededMemory === 0 || this.cases.memory.makeRoom(caseRef.name, neededMemory)) {
      return this.commitUnderLock(queued);
    }
    queued.busy = false;
    setTimeout(() => this.outcomes.requeue(queued), MEMORY_WAIT_MS).unref();
  }

  /** Finds out whether writes that got no answer committed. It skips cases that are locked. */
  checkUnconfirmed(cases: readonly QueuedCase[]): Promise<void> {
    return this.underLock(cases, async (client) => {
      const locked = await tryLockCases(
        client,
        cases.map(({ caseRef }) => caseRef),
      );
      for (const queued of cases.filter((_, index) => !locked[index]))
        queued.losses = LOSSES_BEFORE_LOCK;
      return cases.filter((_, index) => locked[index]);
    });
  }

  /**
   * An unconfirmed write that did not commit is decided again before the lock is released. So its
   * first statement cannot win, even if that reaches the database late.
   */
  private async underLock(
    cases: readonly QueuedCase[],
    lock: (client: pg.PoolClient) => Promise<readonly QueuedCase[]>,
  ): Promise<void> {
    const { database, pause } = this.services;
    const batch = this.spareBatches.pop() ?? new CommitBatch();
    const decided = new Map<QueuedCase, PendingChange | undefined>();
    const changes: PendingChange[] = [];
    let commit: Commit | undefined;
    try {
      await inTransaction(database.writePool, async (client) => {
        const held = await lock(client);
        await pause?.("locked");
        const read = await this.loader.read(held, client);
        for (const queued of read) decided.set(queued, undefined);
        const certain = read.filter(({ unconfirmedCommit }) => !unconfirmedCommit);
        for (const [queued, pending] of this.fill(batch, certain.values())) {
          decided.set(queued, pending);
          if (pending?.write) changes.push(pending);
        }
        if (changes.length > 0) commit = await commitIn(client, database, batch, changes);
      });
      if (commit) await pause?.("after-commit");
    } catch (error) {
      for (const queued of cases) this.outcomes.failed(queued, error, decided.get(queued));
      return;
    }
    this.spareBatches.push(batch);
    if (commit) this.outcomes.conclude(changes, commit);
    for (const queued of cases) {
      const pending = decided.get(queued);
      if (!decided.has(queued)) this.outcomes.requeue(queued);
      else if (!pending?.write) this.outcomes.concludeUnwritten(queued, pending);
    }
  }

  /** Takes cases and decides them, until the batch is full. */
  private *fill(batch: CommitBatch, cases: Iterator<QueuedCase, void>) {
    const closesAt = performance.now() + BATCH_MS;
    do {
      const { value: queued } = cases.next();
      if (!queued) return;
      yield [queued, this.decide(queued, batch)] as const;
    } while (batch.bytes < BATCH_BYTES && performance.now() < closesAt);
  }

  private decide(queued: QueuedCase, batch: CommitBatch): PendingChange | undefined {
    if (!queued.snapshot || queued.requests.length === 0) return undefined;
    try {
      return this.services.decider.decideWaiting(
        queued,
        queued.snapshot,
        this.cases.sequence,
        batch,
      );
    } catch (error) {
      if (!(error instanceof DecisionFault)) throw error;
      queued.snapshot = undefined;
      // What was known about stored messages belonged to the state that has just been dropped.
      queued.mustLoad = true;
      if (error.cause instanceof TableNotAtHand) return undefined;
      if (error.cause instanceof KeptNotLoaded) queued.needsKept = true;
      else if (error.cause instanceof ValueNotLoaded) {
        (queued.wantedValues ??= new Map()).set(error.cause.value, error.cause.bytes);
      } else this.cases.answer(queued, [error.request], () => asError(error.cause));
      return undefined;
    }
  }
}

/** A case that lacks some of its values is always alone in its batch. */
function commitIn(
  client: pg.PoolClient,
  database: Database,
  batch: CommitBatch,
  changes: readonly PendingChange[],
): Promise<Commit> {
  const { caseRef, snapshot } = changes[0]!.queued;
  const commit = () => batch.commit(database, client);
  if (!snapshot?.leftOut?.hasMarkers) return commit();
  const { id, version } = snapshot.stored;
  return snapshot.leftOut.writeThrough(client, { tenant: caseRef.tenant, id, version }, commit);
}
