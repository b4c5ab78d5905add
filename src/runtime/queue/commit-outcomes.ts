import type { Host } from "../../executors/host.js";
import type { CaseWrite } from "../../store/cases/case-write.js";
import type { Commit } from "../../store/cases/commit-batch.js";
import type { Vacuum } from "../../store/cases/vacuum.js";
import { isTransient, wasCancelled, wasRolledBack } from "../../store/failures.js";
import { NewerFormat } from "../../store/formats.js";
import type { Refusal } from "../../values/refusal.js";
import type { Feed } from "../feed/feed.js";
import type { NewerFormats } from "../newer-formats.js";
import { databaseAway, isUnavailable, stopping } from "../unavailable.js";
import type { PendingChange } from "./pending-change.js";
import { COMMANDS_PER_WRITE, type QueuedCase, LOSSES_BEFORE_LOCK } from "./queued-case.js";
import type { QueuedCases } from "./queued-cases.js";

/** How long a command waits for a database that is away. */
const OUTAGE_WAIT_MS = 5000;

export interface OutcomeServices {
  readonly feed: Pick<Feed, "committed">;
  readonly vacuum: Vacuum;
  readonly newerFormats: NewerFormats;
  readonly log: Host["log"];
  readonly report: (error: unknown) => void;
}

/** Handles a case whose write has won, lost or failed, and then puts it back in the queue. */
export class CommitOutcomes {
  private hasRefusedAll = false;
  private outageLoggedAt = -Infinity;

  constructor(
    private readonly services: OutcomeServices,
    private readonly cases: QueuedCases,
    readonly requeue: (queued: QueuedCase) => void,
  ) {}

  /** Refuses every command that is still waiting. */
  refuseAll(): void {
    this.hasRefusedAll = true;
    for (const queued of this.cases.all()) this.cases.answer(queued, queued.requests, stopping);
  }

  conclude(changes: readonly PendingChange[], { id, winners, kinds, endedFrames }: Commit): void {
    this.services.vacuum.note(endedFrames);
    if (id !== null) this.services.feed.committed(id, kinds);
    for (const pending of changes) {
      const { queued, sequence } = pending;
      const write = pending.write as CaseWrite;
      if (winners && !winners.has(write.stamp)) {
        queued.losses++;
        this.abandon(pending);
      } else {
        queued.snapshot?.advance(write);
        queued.confirmedUpTo = sequence;
        this.answerAndFollowUp(pending);
      }
      this.requeue(queued);
    }
  }

  concludeUnwritten(queued: QueuedCase, pending: PendingChange | undefined): void {
    const { unconfirmedCommit } = queued;
    queued.unconfirmedCommit = undefined;
    if (unconfirmedCommit) this.answerAndFollowUp(unconfirmedCommit);
    if (pending) this.confirm(pending);
    this.requeue(queued);
  }

  /** Forgets a case that this process cannot use, and refuses its commands at once. */
  leaveToOthers(queued: QueuedCase, refusal: Refusal): undefined {
    const { newerFormats } = this.services;
    if (refusal instanceof NewerFormat) newerFormats.note(queued.caseRef.tenant, refusal);
    queued.unconfirmedCommit?.afterCommit.abandoned();
    queued.unconfirmedCommit = queued.snapshot = undefined;
    this.cases.answer(queued, queued.requests, () => refusal);
  }

  /** An outcome that writes nothing counts only on state that is known to be current. */
  private confirm(pending: PendingChange): void {
    const { queued, requests } = pending;
    const unconfirmed = requests.findIndex(({ sequence }) => sequence > queued.confirmedUpTo);
    if (unconfirmed === 0) {
      this.abandon(pending);
      return;
    }
    if (unconfirmed > 0) pending.answers.splice(unconfirmed);
    this.answerAndFollowUp(pending);
  }

  private answerAndFollowUp(pending: PendingChange): void {
    const { queued, requests, answers, afterCommit } = pending;
    queued.earlier = queued.wantedValues = queued.wantedTables = queued.tables = undefined;
    queued.isLarge = false;
    if (queued.snapshot?.leftOut) queued.snapshot.leftOut.refusal = undefined;
    queued.losses = queued.failures = 0;
    queued.commandsToTryAlone = Math.max(0, queued.commandsToTryAlone - answers.length);
    this.cases.answer(queued, requests, (index) => answers[index]);
    if (queued.snapshot) afterCommit.committed(pending, queued.snapshot.state);
  }

  private abandon({ queued, write, afterCommit }: PendingChange): void {
    afterCommit.abandoned();
    if (queued.snapshot?.stamp === null) queued.snapshot = undefined;
    if (write) queued.snapshot?.rewind(write);
    queued.mustLoad = true;
  }

  /** After some errors the write may have committed. Only reading the case again can tell. */
  private abandonOrMarkUnconfirmed(pending: PendingChange, error: unknown): void {
    const { queued, write, changed } = pending;
    if (!write || !changed || wasRolledBack(error)) {
      this.abandon(pending);
      return;
    }
    queued.snapshot?.advance(write);
    queued.unconfirmedCommit = pending;
  }

  /** After a statement fails, each case is tried alone, and then each command of a bad case. */
  failed(queued: QueuedCase, error: unknown, pending?: PendingChange): void {
    const wasUnderLock = queued.next === "lock" || queued.next === "large";
    if (pending) this.abandonOrMarkUnconfirmed(pending, error);
    queued.mustLoad = true;
    if (this.hasRefusedAll) return;
    if (wasCancelled(error) && !queued.isLarge) {
      queued.isLarge = true;
    } else if (isTransient(error) || isUnavailable(error)) {
      this.refuseOverdue(queued, error);
    } else if (!wasUnderLock) {
      queued.losses = LOSSES_BEFORE_LOCK;
    } else if (queued.commandsToTryAlone === 0) {
      queued.commandsToTryAlone = Math.min(queued.requests.length, COMMANDS_PER_WRITE);
    } else {
      queued.commandsToTryAlone--;
      this.cases.answer(queued, queued.requests.slice(0, 1), () => asError(error));
    }
    queued.busy = false;
    const delayMs = queued.failures === 0 ? 0 : Math.min(25 * 2 ** queued.failures, 1000);
    queued.failures++;
    setTimeout(() => this.hasRefusedAll || this.requeue(queued), delayMs);
  }

  /** All of a case's commands are refused together, so none overtakes one that is resent. */
  private refuseOverdue(failed: QueuedCase, error: unknown): void {
    const now = performance.now();
    const sweeps = now - this.outageLoggedAt >= 1000;
    if (sweeps) {
      this.outageLoggedAt = now;
      this.services.log.warn({ err: error }, "The database is not answering");
      this.services.report(error);
    }
    for (const queued of sweeps ? this.cases.all() : [failed]) {
      const overdue = now - (queued.requests[0]?.queuedAt ?? now) >= OUTAGE_WAIT_MS;
      if (overdue && (queued === failed || !queued.busy)) {
        this.cases.answer(queued, queued.requests, databaseAway);
      }
    }
  }
}

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}
