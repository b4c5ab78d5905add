import type { Attempt, Uptime, Worker } from "../../kernel/outcome.js";
import type { Time } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state/case-state.js";
import type { CaseWrite } from "../../store/cases/case-write.js";
import type { Executed } from "../engine.js";
import type { QueuedCase, Request } from "./queued-case.js";
import type { TableReads } from "./table-reads.js";

/** Commands that have been decided on a case. They have no effect until committed or confirmed. */
export interface PendingChange {
  readonly queued: QueuedCase;
  /** The commands that went into it. The last may have no answer yet, and be decided again. */
  readonly requests: Request[];
  readonly answers: (Executed | Error)[];
  /** It holds a transition. A write with none only sets the case's `wake_at` and adds jobs. */
  changed: boolean;
  readonly started: Attempt[];
  readonly ended: string[];
  readonly afterCommit: AfterCommit;
  readonly tables: TableReads;
  /** The number of the process's latest request when this was decided. */
  readonly sequence: number;
  write: CaseWrite | undefined;
}

/** What a pending change leads to, apart from its rows: leases, jobs and other work. */
export interface AfterCommit {
  /** Who takes the tasks that a command makes ready. */
  worker(request: Request, state: CaseState): Worker | undefined;
  readonly workersSince: Time | undefined;
  readonly claimUptime: Uptime | undefined;
  planWake(pending: PendingChange, state: CaseState, now: Time): WakePlan;
  /** Exactly one of these two is called. */
  committed(pending: PendingChange, state: CaseState): void;
  abandoned(): void;
}

export interface WakePlan {
  readonly wakeAt: Time | null;
  readonly jobs: readonly string[];
}
