import type pg from "pg";
import { KeptNotLoaded } from "../../kernel/state/case-state.js";
import { type Commit, CommitBatch } from "../../store/cases/commit-batch.js";
import { loadCases } from "../../store/cases/load-cases.js";
import { Snapshot } from "../../store/cases/snapshot.js";
import type { Database } from "../../store/database.js";
import { NewerFormat } from "../../store/formats.js";
import { lockCase, shareRelease, tryLockCases } from "../../store/locks.js";
import { inTransaction } from "../../store/transaction.js";
import type { ReleaseCache } from "../release-cache.js";
import type { PendingChange } from "./pending-change.js";
import { DecisionFault, type CommandDecider } from "./command-decider.js";
import { type QueuedCase, LOSSES_BEFORE_LOCK, usesNewestRelease } from "./queued-case.js";
import type { QueuedCases } from "./queued-cases.js";
import { NewCasePredictor } from "./new-case-predictor.js";
import { asError, type CommitOutcomes, type OutcomeServices } from "./commit-outcomes.js";

/** A batch is closed once it is this big, or has kept the thread this long. */
const BATCH_BYTES = 8 * 1024 * 1024;
const BATCH_MS = 40;

/** Where a test can delay a batch, or make it fail. */
export type PausePoint = "before-commit" | "after-commit" | "locked";

export interface BatchServices extends OutcomeServices {
  readonly database: Database;
  readonly releases: ReleaseCache;
  readonly decider: CommandDecider;
  readonly pause?: ((point: PausePoint) => Promise<void> | void) | undefined;
}

/** Runs each kind of batch. No method rejects, and each puts its cases back in the queue. */
export class BatchRunner {
  private readonly newCases = new NewCasePredictor();
  private readonly spareBatches: CommitBatch[] = [];

  constructor(
    private readonly services: BatchServices,
    private readonly cases: QueuedCases,
    private readonly outcomes: CommitOutcomes,
  ) {}

  async load(taken: Iterable<QueuedCase>): Promise<void> {
    const cases: QueuedCase[] = [];
    for (const queued of taken) {
      if (queued.snapshot || queued.mustLoad || !this.newCases.expectsNewCase(queued)) {
        cases.push(queued);
      } else {
        queued.snapshot = Snapshot.absent(queued.caseRef.address);
        this.outcomes.requeue(queued);
      }
    }
    if (cases.length === 0) return;
    try {
      await this.read(cases);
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
      await lockCase(client, tenant, address);
      if (queued.requests.some(usesNewestRelease)) {
        releases.forgetAfter(tenant, await shareRelease(client, tenant));
      }
      return [queued];
    });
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
        await this.read(held, client);
        for (const queued of held) decided.set(queued, undefined);
        const certain = held.filter(({ unconfirmedCommit }) => !unconfirmedCommit);
        for (const [queued, pending] of this.fill(batch, certain.values())) {
          decided.set(queued, pending);
          if (pending?.write) changes.push(pending);
        }
        if (changes.length > 0) commit = await batch.commit(database, client);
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

  private async read(cases: readonly QueuedCase[], client?: pg.PoolClient): Promise<void> {
    const { database, releases } = this.services;
    const { sequence } = this.cases;
    const requests = cases.map((queued) => ({
      tenant: queued.caseRef.tenant,
      address: queued.caseRef.address,
      known: queued.snapshot,
      insist: queued.unconfirmedCommit !== undefined,
      messageIds: queued.messageIds(),
      mostKept: queued.mostKept,
    }));
    const loaded = await loadCases(database, requests, client);
    const waits = loaded.map((found, index) => {
      const queued = cases[index] as QueuedCase;
      if (found instanceof NewerFormat) return this.outcomes.leaveToNewer(queued, found);
      const { snapshot, release, earlier } = found;
      // An unconfirmed write has committed only if the stored case descends from it.
      if (queued.unconfirmedCommit && snapshot !== queued.snapshot) {
        queued.unconfirmedCommit.afterCommit.abandoned();
        queued.unconfirmedCommit = undefined;
      }
      if (!queued.snapshot) this.newCases.note(queued, snapshot.stamp !== null);
      queued.snapshot = snapshot;
      queued.earlier = new Map(requests[index]?.messageIds.map((id) => [id, null]));
      for (const dispatch of earlier) queued.earlier.set(dispatch.messageId, dispatch);
      return releases
        .require(queued.caseRef.tenant, release, snapshot.state.releases())
        ?.catch((error) => {
          if (!(error instanceof NewerFormat)) throw error;
          this.outcomes.leaveToNewer(queued, error);
        });
    });
    await Promise.all(waits.filter((wait) => wait !== undefined));
    for (const queued of cases) Object.assign(queued, { confirmedUpTo: sequence, mustLoad: false });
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
      if (error.cause instanceof KeptNotLoaded) queued.needsKept = true;
      else this.cases.answer(queued, [error.request], () => asError(error.cause));
      return undefined;
    }
  }
}
