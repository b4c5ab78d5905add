import type { Attempt, Worker } from "../../kernel/outcome.js";
import type { Time } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state.js";
import type { CaseWrite } from "../../store/cases/case-write.js";
import type { Executed } from "../engine.js";
import type { Line, Request } from "./line.js";

/** What has been decided on a case, and counts for nothing until it is committed or confirmed. */
export interface Draft {
  readonly line: Line;
  /** The commands that went into it. The last may have no answer yet, and be decided again. */
  readonly requests: Request[];
  readonly answers: (Executed | Error)[];
  /** It holds a transition. A write with none only sets the case's `wake_at` and adds jobs. */
  changed: boolean;
  readonly started: Attempt[];
  readonly ended: string[];
  readonly sequel: Sequel;
  /** The last request of the process when it was decided. */
  readonly sequence: number;
  write: CaseWrite | undefined;
}

/** What follows from one draft beyond its rows: leases, jobs, and the work that it sets off. */
export interface Sequel {
  /** Who takes the tasks that a command makes ready. `slots` are those of `options.limited`. */
  worker(request: Request, slots: number): Worker | undefined;
  plan(draft: Draft, state: CaseState, now: Time): Plan;
  /** Exactly one of these two is called. */
  committed(draft: Draft, state: CaseState): void;
  abandoned(): void;
}

export interface Plan {
  readonly wakeAt: Time | null;
  readonly jobs: readonly string[];
}
