import type { Timing } from "../ir/definition.js";
import type { Fields, Value } from "../values/value.js";
import type { Command, Publish, Receipt } from "./commands.js";
import type { Chain } from "./transition/chain.js";
import type { AttachedMessage, CaseAddress, Id, Row, Time, Within } from "./rows.js";
import type { Timer } from "./state/timers.js";

/** The kernel's working memory: rows that no caller sees. */
export type Frame =
  Path | Fan | Undo | Hold | Relay | Forward | Album | Ticker | Submission | Attachments;

/** One line of execution: a workflow's own, a branch, or a reminder beside its step. */
export interface Path extends Row {
  readonly kind: "path";
  readonly role: "root" | "branch" | "reminder";
  readonly workflowId: Id;
  /** The workflow for its root, the fan for a branch, and a path for a reminder. */
  readonly parent: Id;
  /** A branch's position in its list, or its name in its `parallel`. */
  readonly index?: number;
  readonly name?: string;
  /** It does again what was undone. This goes after the idempotency keys that its steps give. */
  readonly redoId?: Id;
  /** The keys of the branches and rounds around its first statement. */
  readonly keys: readonly string[];
  /** The id of a position in its workflow's plan. */
  readonly at: string;
  readonly status: "ready" | "open" | "held" | "compensating" | PathEnd;
  readonly values: Fields;
  /** By `repeat`: the round that it is in, from 1, and the most that it may run. */
  readonly loops?: Readonly<Record<string, { readonly round: number; readonly rounds: number }>>;
  readonly open?: OpenStep | undefined;
  /** A branch that has ended stays until its join is decided. */
  readonly ended?: { readonly version: number; readonly yielded?: Value; readonly error?: Failure };
}

export type PathEnd = "succeeded" | "failed" | "skipped";

export interface Failure {
  readonly text: string;
  readonly code?: string | undefined;
}

export interface OpenStep {
  readonly since: Time;
  /** Its newest task, or its fan. */
  readonly child: Id;
  /** One for each of the step's `after`, `remind` and `due` clauses, in written order. */
  readonly timers: readonly Timer[];
  /** Raised by its reminders. They close as it ends. */
  readonly alerts?: readonly Id[];
  /** The facts whose change it must hear of. */
  readonly follows?: readonly string[];
}

/** An open `parallel`, `each` or `call`. Its progress is read from its branches, and not written. */
export interface Fan extends Row {
  readonly kind: "fan";
  readonly workflowId: Id;
  readonly parent: Id;
  readonly step: string;
  readonly keys: readonly string[];
  /** An `each`'s, in the order in which their branches start. */
  readonly items?: {
    readonly values: readonly Value[];
    readonly keys?: readonly string[];
    /** With `follow`: the keys in the order of the list, and all that have ever left it. */
    readonly listed?: readonly string[];
    readonly left?: readonly string[];
  };
  /** A call's, by the names that its body reads. */
  readonly arguments?: Fields;
  /** Null for `all`. */
  readonly quorum: number | null;
  readonly limit: number | null;
  /** Its join is decided and its branches run on. Its path has moved on, so it has its own copy. */
  readonly kept?: {
    readonly values: Fields;
    /** The `after` of the step, or of the nearest around it, which still ends the branches. */
    readonly timers: readonly Timer[];
    readonly follows?: readonly string[];
    /** The branch around it failed, so what succeeds is undone. */
    readonly undo?: boolean;
  };
}

/** A step that has succeeded and can be undone. */
export interface Undo extends Row {
  readonly kind: "undo";
  readonly workflowId: Id;
  /** The path that holds it while it is pending. */
  readonly parent: Id;
  readonly step: string;
  readonly keys: readonly string[];
  /** The names that its arguments read. */
  readonly values: Fields;
  /** Rises with the time of success. */
  readonly order: Id;
  /** `awaited`: its step was dropped in mid-attempt, and the result has yet to come. */
  readonly status: "pending" | "awaited" | "due" | "started";
  readonly taskId?: Id;
}

/** Some of the earlier messages that `attach` has added to an open task. */
export interface Attachments extends Row {
  readonly kind: "attachments";
  readonly taskId: Id;
  readonly attached: readonly AttachedMessage[];
}

/** Something that waits for an operator. */
export interface Hold extends Row {
  readonly kind: "hold";
  readonly processId: Id;
  readonly workflowId: Id | null;
  /** The row that is held, or a name for a cause that has no row. Holds of one subject share an alert. */
  readonly subject: Id | string;
  readonly alertId: Id;
  readonly cause:
    | { readonly on: "task" | "path" | "listener" | "undo" | "facts"; readonly id: Id }
    | { readonly on: "rule"; readonly rule: string; readonly value: Value; readonly dispatch?: Id }
    | {
        readonly on: "workflow";
        readonly workflow: string;
        readonly input: Fields;
        readonly startedBy?: Id;
      }
    /** The case is full. */
    | { readonly on: "size" }
    /** No worker has the skill. This alone leaves the instance RUNNING. */
    | { readonly on: "worker" };
}

/** Where a schedule stands. Its timer is due at the first tick that has not fired. */
export interface Ticker extends Row {
  readonly kind: "ticker";
  readonly timer: Timer;
  /** Oldest first, each with the time of its deploy. One that was replaced stays while it is owed ticks. */
  readonly timings: readonly (Timing & { readonly from: Time })[];
  readonly paused?: true | undefined;
  /** The end of its last pause. */
  readonly unpausedAt?: Time | undefined;
}

/** A message that a rule, a router or a schedule published, on its way to its case. */
export interface Relay extends Row {
  readonly kind: "relay";
  readonly message: string;
  readonly messageId: string;
  readonly payload: Fields;
  readonly chain: Chain;
  readonly trace?: string;
  readonly thread?: string;
  readonly model?: Value;
}

/** Commands on their way between a case and that of a value. They are sent in order with relays. */
export type Forward = Row & { readonly kind: "forward" } & (
    | ({
        readonly sends: "copies";
        readonly dispatchId: Id;
        readonly caseKeys: readonly CaseAddress["key"][];
      } & Forwarded)
    | ({ readonly sends: "redirect"; readonly to: CaseAddress } & Forwarded)
    /** Has the cases that are now under the value collect its kept messages. */
    | { readonly sends: "recheck"; readonly within?: Within | undefined }
    | { readonly sends: "receipt"; readonly to: CaseAddress; readonly receipt: Receipt }
  );

interface Forwarded {
  readonly envelope: Omit<Publish, "payload"> & Pick<Command, "actor" | "trace">;
  readonly payload: Fields;
}

/** Photos that belong together. One that the provider named is remembered after it is routed. */
export interface Album extends Row {
  readonly kind: "album";
  readonly key: string;
  readonly named: boolean;
  readonly submissionId: string;
  /** The dispatches of its posts. It has none once it has been routed. */
  readonly posts: readonly Id[];
  /** While it has posts: when they are routed. */
  readonly timers?: readonly Timer[];
  /** While it has none. */
  readonly forgetAt?: Time;
  readonly late: boolean;
}

/** A post or a closed album that waits for photos: its own, or those of one before it. */
export interface Submission extends Row, Pick<Album, "submissionId" | "posts" | "late"> {
  readonly kind: "submission";
}
