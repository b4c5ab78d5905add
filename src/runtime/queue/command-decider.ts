import { randomUUID } from "node:crypto";
import type { Command } from "../../kernel/commands.js";
import { decide } from "../../kernel/decide.js";
import { VALUE_CASE } from "../../kernel/messages/by-index.js";
import type { Answer, Changes, Outcome, Releases } from "../../kernel/outcome.js";
import { indexChanges, standingOf } from "../../kernel/transition/index-values.js";
import { CLOCK_SKEW_MS } from "../../kernel/transition/transition.js";
import type { Id, Time } from "../../kernel/rows.js";
import type { WriteRequest } from "../../store/cases/case-write.js";
import type { CommitBatch } from "../../store/cases/commit-batch.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import { loaded } from "../../values/left-out.js";
import { Refusal } from "../../values/refusal.js";
import type { Clock } from "../clock.js";
import type { ReleaseCache } from "../release-cache.js";
import type { TableCache } from "../tables/table-cache.js";
import type { PendingChange, AfterCommit } from "./pending-change.js";
import type { CaseRef } from "../case-ref.js";
import {
  COMMANDS_PER_WRITE,
  type QueuedCase,
  type Request,
  usesNewestRelease,
} from "./queued-case.js";
import { TableReads } from "./table-reads.js";

/** A case stops taking commands into one write once it has this many events, or bytes of new values. */
const EVENTS_PER_WRITE = 4000;
const BYTES_PER_WRITE = 4 * 1024 * 1024;

/** The kernel threw, so the state that it was given may be half changed. */
export class DecisionFault extends Error {
  constructor(
    readonly request: Request,
    cause: unknown,
  ) {
    super("A command could not be decided", { cause });
  }
}

/** Decides a case's waiting commands: as many as may share one write. */
export class CommandDecider {
  private lastId: Id = 0;

  constructor(
    private readonly releases: ReleaseCache,
    private readonly tables: TableCache,
    private readonly clock: Clock,
    private readonly afterCommitOf: (caseRef: CaseRef) => AfterCommit,
  ) {}

  /** Throws a `DecisionFault`. */
  decideWaiting(
    queued: QueuedCase,
    snapshot: Snapshot,
    sequence: number,
    batch: CommitBatch,
  ): PendingChange {
    const afterCommit = this.afterCommitOf(queued.caseRef);
    // prettier-ignore
    const pending: PendingChange = {
      queued, afterCommit, sequence, write: undefined, tables: new TableReads(this.tables, queued),
      requests: [], answers: [], changed: false, started: [], ended: [],
    };
    const changes: Changes[] = [];
    const releases = this.releases.loaded(queued.caseRef.tenant);
    const now = this.clock.now();
    const most = queued.commandsToTryAlone > 0 || queued.wantedValues ? 1 : COMMANDS_PER_WRITE;
    let events = 0;
    let bytes = 0;
    try {
      for (const request of queued.requests) {
        const later = pending.requests.length > 0;
        if (later && (queued.mustLookUpId(request) || queued.mustCollectBefore(request))) break;
        pending.requests.push(request);
        const outcome = this.decide(pending, snapshot, releases, request, now);
        if (outcome.changes) changes.push(outcome.changes);
        for (const attempt of outcome.started) pending.started.push(attempt);
        for (const token of outcome.ended) pending.ended.push(token);
        const { answer, started } = outcome;
        if (answer === "again") break;
        pending.answers.push(
          answer instanceof Refusal
            ? answer
            : Object.assign({ case: snapshot.state.case, started }, answer),
        );
        events += outcome.changes?.events.length ?? 0;
        bytes += outcome.changes ? Math.max(outcome.changes.bytes, request.options.bytes ?? 0) : 0;
        const isFull = events >= EVENTS_PER_WRITE || bytes >= BYTES_PER_WRITE;
        if (pending.requests.length === most || isFull) break;
      }
      pending.changed = changes.length > 0;
      const request = this.writeOf(pending, snapshot, changes, releases, now);
      pending.write = request && batch.add(request);
    } catch (error) {
      afterCommit.abandoned();
      throw new DecisionFault(pending.requests.at(-1) as Request, error);
    }
    return pending;
  }

  private decide(
    { queued, afterCommit, tables }: PendingChange,
    { state }: Snapshot,
    releases: Releases,
    request: Request,
    now: Time,
  ): Outcome {
    const run = (command: Command): Outcome => {
      if (this.lastId > (now + CLOCK_SKEW_MS) * 1000) this.lastId = 0;
      const firstId = Math.max(now * 1000, this.lastId + 1);
      const outcome = decide(releases, state, command, {
        now,
        seed: randomUUID(),
        firstId,
        earlier: queued.repeatedBy(command),
        tables,
        workersSince: afterCommit.workersSince,
        claimUptime: afterCommit.claimUptime,
        worker: afterCommit.worker(request, state),
      });
      tables.requireAtHand();
      const task = request.options.bytes && (outcome.answer as Answer).task;
      // A caller from outside is shown the task.
      if (task) [task.input, task.result].forEach(loaded);
      // A case whose time is ahead of the clock must not push the ids of other cases ahead too.
      this.lastId = Math.max(firstId, Math.min(state.case.ledger.lastId, firstId + 1000));
      for (const dispatch of outcome.changes?.dispatches ?? []) {
        (queued.earlier ??= new Map()).set(dispatch.messageId, dispatch);
      }
      return outcome;
    };
    // Timers fire before a command, and may give the case to another party. The guard must see that.
    if (request.options.guard && (state.dueAt ?? Infinity) <= Math.max(now, state.case.ledger.at)) {
      const woken = run({ kind: "wake" });
      if (woken.changes) return { ...woken, answer: "again" };
    }
    let command: Command;
    try {
      request.options.guard?.(state.case, queued.repeatedBy(request.command) !== undefined);
      command = commandOf(request, releases);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { changes: null, answer: error, started: [], ended: [], blocks: [] };
    }
    return run(command);
  }

  private writeOf(
    pending: PendingChange,
    snapshot: Snapshot,
    changes: readonly Changes[],
    releases: Releases,
    now: Time,
  ): WriteRequest | undefined {
    const { requests, afterCommit, queued } = pending;
    // The scheduler postpones a case's `wake_at` when it makes a job, so the job must set it again.
    const rearms =
      snapshot.stamp !== null && requests.some(({ options }) => options.cause === "job");
    const { wakeAt, jobs } = afterCommit.planWake(pending, snapshot.state, now);
    if (changes.length === 0 && !rearms) return undefined;
    const [before, after] = [snapshot.stored, snapshot.state.case];
    const movesProcess = changes.some(({ processes }) => processes.length > 0);
    // A deploy that adds an index works it out from the facts of the cases that are then live.
    const mayMove =
      before.facts !== after.facts ||
      (movesProcess && standingOf(before).isLive !== standingOf(after).isLive);
    const needsRelease = mayMove || after.type === VALUE_CASE;
    queued.needsRelease ||= needsRelease;
    return {
      tenant: queued.caseRef.tenant,
      snapshot,
      changes,
      entries: mayMove
        ? indexChanges(releases.current, standingOf(before), standingOf(after))
        : undefined,
      release:
        needsRelease || requests.some(usesNewestRelease) ? releases.current.number : undefined,
      tablesStamp: pending.tables.stamp,
      now,
      wakeAt,
      jobs,
    };
  }
}

function commandOf({ command, options }: Request, releases: Releases): Command {
  const { reading } = options;
  if (reading && reading.release !== releases.current.number) {
    return reading.again(releases.current);
  }
  return command;
}
