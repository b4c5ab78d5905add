import type { Command } from "../../kernel/commands.js";
import type { Id } from "../../kernel/rows.js";
import { COMMITS_AT_ONCE } from "../../store/database.js";
import type { Limits } from "../../values/limits.js";
import type { Executed } from "../engine.js";
import { stopping } from "../unavailable.js";
import { waitAtMost } from "../wait-at-most.js";
import { FairQueue } from "./fair-queue.js";
import type { CaseRef } from "../case-ref.js";
import type { QueuedCase, RequestOptions } from "./queued-case.js";
import { QueuedCases } from "./queued-cases.js";
import { BatchRunner, type BatchServices } from "./batch-runner.js";
import { CommitOutcomes } from "./commit-outcomes.js";

/** The most cases in one statement. */
const BATCH_CASES = 256;
/** Fewer cases than this are not worth a statement of their own while another is in flight. */
const SMALL_BATCH = 16;
/** When this many wait to commit, a case is loaded only as another commits, to save memory. */
const READ_AHEAD = 2 * BATCH_CASES;
const READ_AHEAD_BYTES = 32 * 1024 * 1024;

/** One kind of batch, and the cases that wait for it. */
interface Stage {
  readonly waiting: FairQueue<QueuedCase>;
  /** How many batches may be under way at once. */
  readonly mostActive: number;
  readonly start: (stage: Stage) => Promise<void>;
  active: number;
}

/**
 * Each case has a queue of commands. Many cases are loaded in one batch, if they need it, and then
 * committed in one batch. There is no timer: a batch takes what came while the last was in flight.
 */
export class CaseQueue {
  private readonly cases: QueuedCases;
  private readonly batches: BatchRunner;
  private readonly outcomes: CommitOutcomes;
  private readonly stages: Record<QueuedCase["next"], Stage> = {
    load: stage(2, (it) => {
      const most = this.loadsAllowed;
      this.committedSinceLoad = 0;
      return this.batches.load(take(it, most));
    }),
    commit: stage(COMMITS_AT_ONCE, (it) =>
      this.batches.commit(take(it, this.shareOf(it), () => this.committedSinceLoad++)),
    ),
    confirm: stage(1, (it) => this.batches.checkUnconfirmed([...take(it, BATCH_CASES)])),
    lock: stage(4, (it) => this.batches.commitUnderLock(take(it, 1).next().value as QueuedCase)),
    large: stage(1, (it) => this.batches.commitLarge(take(it, 1).next().value as QueuedCase)),
  };
  /** How many cases have gone into commits since the last load. */
  private committedSinceLoad = 0;
  private isStartScheduled = false;
  private closed = false;
  private onIdle: (() => void) | undefined;

  constructor(services: BatchServices, limits: Limits) {
    this.cases = new QueuedCases(limits, (queued) => this.route(queued));
    this.outcomes = new CommitOutcomes(services, this.cases, (queued) => this.route(queued));
    this.batches = new BatchRunner(services, this.cases, this.outcomes, limits);
  }

  submit(caseRef: CaseRef, command: Command, options: RequestOptions = {}): Promise<Executed> {
    return this.closed ? Promise.reject(stopping()) : this.cases.add(caseRef, command, options);
  }

  dropCached(caseId: Id | undefined): void {
    this.cases.dropCached(caseId);
  }

  /** Takes no more commands, and gives those that are waiting `waitMs` to commit. */
  async close(waitMs: number): Promise<void> {
    this.closed = true;
    if (this.cases.size === 0) return;
    await waitAtMost(waitMs, new Promise<void>((resolve) => (this.onIdle = resolve)));
    this.outcomes.refuseAll();
  }

  private route(queued: QueuedCase): void {
    queued.busy = false;
    this.cases.weigh(queued);
    if (queued.requests.length === 0 && !queued.unconfirmedCommit) {
      this.cases.close(queued);
      if (this.cases.size === 0) this.onIdle?.();
      return;
    }
    this.stages[queued.next].waiting.push(queued.caseRef.tenant, queued);
    this.startBatchesSoon();
  }

  /** Lets the callbacks of settled promises run first, since they bring the next commands. */
  private startBatchesSoon(): void {
    if (this.isStartScheduled) return;
    this.isStartScheduled = true;
    setImmediate(() => {
      this.isStartScheduled = false;
      for (const it of Object.values(this.stages)) this.startBatch(it);
    });
  }

  private startBatch(it: Stage): void {
    if (it.active === it.mostActive || it.waiting.size === 0) return;
    if (it === this.stages.load && this.loadsAllowed === 0) return;
    it.active++;
    void it.start(it).finally(() => {
      it.active--;
      this.startBatchesSoon();
    });
    // The statement must leave before the next batch is decided, which keeps the thread busy.
    this.startBatchesSoon();
  }

  private get loadsAllowed(): number {
    const { size } = this.stages.commit.waiting;
    const isAhead = size >= READ_AHEAD || (size > 0 && this.cases.memory.total >= READ_AHEAD_BYTES);
    return isAhead ? Math.min(this.committedSinceLoad, BATCH_CASES) : BATCH_CASES;
  }

  /** Each batch takes its share of the cases, so that one is decided while the others commit. */
  private shareOf({ mostActive }: Stage): number {
    return Math.min(BATCH_CASES, Math.max(SMALL_BATCH, Math.ceil(this.cases.size / mostActive)));
  }
}

function stage(mostActive: number, start: Stage["start"]): Stage {
  return { waiting: new FairQueue(), mostActive, start, active: 0 };
}

function* take({ waiting }: Stage, most: number, onTake?: () => void): Generator<QueuedCase, void> {
  for (let taken = 0; taken < most; taken++) {
    const queued = waiting.shift();
    if (!queued) return;
    queued.busy = true;
    onTake?.();
    yield queued;
  }
}
