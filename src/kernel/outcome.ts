import type { Skill } from "../ir/definition.js";
import type { Release } from "../ir/release.js";
import type { LinkedProgram } from "../rules/linked-program.js";
import type { TableSource } from "../rules/tables/table-version.js";
import type { Refusal } from "../values/refusal.js";
import type { Fields } from "../values/value.js";
import type { Lease } from "./commands.js";
import type { CaseEvent } from "./events.js";
import type { Frame } from "./frames.js";
import type * as rows from "./rows.js";

export interface LinkedRelease extends Release {
  readonly linked: LinkedProgram;
}

export interface Releases {
  /** The tenant's newest. */
  readonly current: LinkedRelease;
  /** Must have every release of `state.releases()`. */
  get(number: number): LinkedRelease;
}

export interface Context {
  readonly now: rows.Time;
  /** Secret random text, new for each call. Tokens and jitter derive from it. */
  readonly seed: string;
  /** For a virtual clock: no jitter before a retry, and no grace after a timeout. */
  readonly exactTimes?: boolean;
  /** New ids start no lower, so that rows made in one millisecond sort in order across cases. */
  readonly firstId?: rows.Id;
  /** For `publish` and `post`: the dispatch that this case already has under the message's id. */
  readonly earlier?: rows.DispatchRow | undefined;
  /** It must give the same for a table throughout the call. Without it, none has been loaded. */
  readonly tables?: TableSource | undefined;
  /** Since when there has been a worker without a break. By default there has been none. */
  readonly workersSince?: rows.Time | undefined;
  /** When external workers could last reach Waybill without a break. By default they always could. */
  readonly claimUptime?: Uptime | undefined;
  /** Takes the tasks that are ready, in the same transition. */
  readonly worker?: Worker | undefined;
}

export interface Uptime {
  readonly since: rows.Time;
  readonly until: rows.Time;
}

export interface Worker {
  readonly id: string;
  /**
   * Asked for each ready task of a skill that is not external, by urgency, until it declines
   * that skill. It gives the name of the handler or model profile that will run it.
   */
  take(skill: Skill, skillVersion: number, task: rows.TaskRow): string | undefined;
}

export interface Tables {
  readonly processes: rows.ProcessRow;
  readonly workflows: rows.WorkflowRow;
  readonly tasks: rows.TaskRow;
  readonly dispatches: rows.DispatchRow;
  readonly deliveries: rows.DeliveryRow;
  readonly alerts: rows.AlertRow;
  /** Opaque to the store, which need keep only the id and version of one that is not live. */
  readonly frames: Frame;
}

export type TableName = keyof Tables;
export type RowLists = { readonly [Name in TableName]: readonly Tables[Name][] };

/** What one transition writes: each row whole and once, oldest first. No row changes in place. */
export interface Changes extends RowLists {
  readonly case: rows.CaseRow;
  /** The rows with a higher id than this are new. */
  readonly previousLastId: rows.Id;
  readonly events: readonly CaseEvent[];
  /** About how many bytes of new rows, values and events it has. */
  readonly bytes: number;
}

/** An attempt that has been leased, to be started once its transition has committed. */
export interface Attempt extends Lease {
  readonly task: rows.TaskRow;
  readonly skill: Skill;
  readonly skillVersion: number;
  readonly attempt: number;
  readonly idempotencyKey: string;
  /** When the kernel will end it, unless a heartbeat moves that. */
  readonly expiresAt: rows.Time | null;
  /** Those that the task's role reads. */
  readonly facts: Fields;
}

export interface Answer {
  /** For a repeat, as it was first answered. */
  readonly dispatch?: rows.DispatchRow;
  readonly duplicate?: boolean;
  /** The task that the command named, or its follow-up. */
  readonly task?: rows.TaskRow;
  /** A tool call's input, decoded. */
  readonly comment?: { readonly id: number; readonly at: number };
  readonly toolInput?: Fields;
  readonly migration?: Migration;
  readonly rewind?: RewindPlan;
}

export interface RewindPlan {
  readonly step: string;
  readonly cancels: readonly Counted[];
  readonly undoes: readonly Counted[];
  readonly repeats: readonly Counted[];
  readonly offersAgain: readonly Counted[];
  readonly warnings: readonly string[];
  /** The tasks that it takes back. */
  readonly taskIds: readonly rows.Id[];
  /** The instance has moved since its history was read, so nothing was done. */
  readonly isStale: boolean;
}

export interface Counted {
  readonly name: string;
  readonly count: number;
}

export interface Migration {
  readonly state: "MIGRATED" | "BLOCKED" | "CONFLICT";
  /** The instance's, afterwards. */
  readonly version: number;
  readonly blockers: readonly MigrationNote[];
  readonly effects: readonly MigrationNote[];
}

export interface MigrationNote {
  readonly code: string;
  readonly step: string | null;
  readonly message: string;
}

/** A `parallel`, an `each` or a `repeat` has opened or ended. It has no task to tell of that. */
export interface BlockChange {
  readonly workflowId: rows.Id;
  readonly step: string;
  readonly keys: readonly string[];
  readonly state: "RUNNING" | "SUCCEEDED" | "FAILED" | "CANCELLED";
}

export interface Outcome {
  /** Null if nothing changed. Such an outcome counts only on state known to be current. */
  readonly changes: Changes | null;
  /**
   * "again": timers or earlier work filled the transition, so the command must be decided again.
   * A refusal may come with changes: timers that fired first, or the attempt that it failed.
   */
  readonly answer: Answer | Refusal | "again";
  readonly started: readonly Attempt[];
  /** The lease tokens of attempts that have ended, whose executors should be aborted. */
  readonly ended: readonly string[];
  /** In order. The first end of a block is the one that counts. */
  readonly blocks: readonly BlockChange[];
}
