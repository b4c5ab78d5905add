import type { Retry } from "../ir/node.js";
import type { Fields, Value } from "../values/value.js";
import type { Alerting } from "./alert-route.js";
import type { Execution, ExecutionState } from "./execution.js";
import type { Chain } from "./transition/chain.js";
import type { Timer } from "./state/timers.js";
import type { Work } from "./transition/agenda.js";

/**
 * A row's id is its time of creation in microseconds since the epoch, raised where need be to stay
 * above the case's last id. So ids are unique within a case and in order of creation, they sort
 * lists across cases, and a restored backup cannot hand one out again.
 */
export type Id = number;

/** Milliseconds since the epoch. */
export type Time = number;

export interface CaseAddress {
  readonly type: string;
  /** The key fields, each as text. */
  readonly key: readonly string[];
}

/** One value of one of a case type's indexes, as text. */
export interface IndexValue {
  readonly index: string;
  readonly value: string;
}

/** A partner's cases: those in which one of these facts has one of its values. */
export type Within = Readonly<Record<string, readonly Value[]>>;

export interface CaseRow extends CaseAddress {
  readonly id: Id;
  /** Counts transitions; 0 until the first. */
  readonly version: number;
  /** Replaced when a fact is written, and never changed in place. */
  readonly facts: Fields;
  /** Only the kernel reads this. */
  readonly ledger: Ledger;
}

export interface Ledger {
  /** The time of the last transition. */
  readonly at: Time;
  readonly lastId: Id;
  /** Random and secret: wait tokens and idempotency keys derive from it. */
  readonly salt: string;
  /** The release that wrote all of the facts, or 0 if several did. Others must conform them. */
  readonly release: number;
  /** The processes that have ever begun. */
  readonly begun: readonly string[];
  /** The version in which each fact last changed. */
  readonly changed: Readonly<Record<string, number>>;
  /** By large fact that events tell of by its edits: their size since one last had it whole. */
  readonly edited?: Readonly<Record<string, number>>;
  /** By `reviewGroup`: the version in which its open reviews were last revised all at once. */
  readonly revised?: Readonly<Record<string, number>>;
  /** The version of each live process instance, kept here so that a step need not rewrite it. */
  readonly instances: Readonly<Record<Id, number>>;
  /** By sender: the bytes of the kept messages. The tenant's own are under "". */
  readonly kept?: Readonly<Record<string, number>>;
  /** The case is so far past its limit that it starts no attempts, apart from undos. */
  readonly overfull?: true;
  /** What the last transition had no room for. */
  readonly backlog?: readonly Work[];
  /** How far rules and publishes have set each other off with no cause from outside. */
  readonly cascade?: { readonly chain: Chain; readonly firings: number };
  readonly repeatRisk?: RepeatRisk;
  readonly comments?: Readonly<Record<"count" | "bytes" | "partnerBytes", number>> & {
    /** The latest that came with an id, by which a repeat is known. */
    readonly latest?: readonly { readonly digest: string; readonly id: Id; readonly at: Time }[];
  };
  /** Some of its messages are stored under an `erasedId`. */
  readonly hasErasedIds?: true;
  /** The cases of the threads that its messages named before an erasure. */
  readonly erasedThreads?: readonly Id[];
  /** The values that it has come under, and whose kept messages it has yet to collect. */
  readonly arriving?: readonly IndexValue[];
}

/** After a restore: the case may be repeating what the lost database did. See `restore.ts`. */
export interface RepeatRisk {
  /** The rows with a higher id were made after the restore. */
  readonly afterId: Id;
  /** How much longer the lost database ran, less what the case has since waited for timers. */
  readonly leftMs: number;
}

/** What an event or an alert is about. */
export interface Attribution extends Alerting {
  readonly processId: Id | null;
  readonly process: string | null;
  readonly workflowId: Id | null;
  /** The owner of the workflow, or the role that an alert goes to. */
  readonly role: string | null;
  readonly taskId: Id | null;
}

export interface Row {
  readonly id: Id;
  /** The case's version that last wrote it. */
  readonly version: number;
  /** Whether the kernel still needs it. A row that is not live is never loaded or written again. */
  readonly live: boolean;
}

export type InstanceState = "RUNNING" | "HELD" | "ENDING" | EndState;
export type EndState = "COMPLETED" | "FAILED" | "CANCELLED";

export interface ProcessRow extends Row {
  readonly process: string;
  readonly processVersion: number;
  readonly paused: Paused | null;
  readonly release: number;
  readonly state: InstanceState;
  readonly reason: string | null;
  readonly startedAt: Time;
  readonly endedAt: Time | null;
  /** Only the kernel reads this. */
  readonly progress: {
    /** The end that has been decided. */
    readonly ending?: EndState;
    /** By `WORKFLOW.OUTCOME`. */
    readonly times: Readonly<Record<string, number>>;
    /** The `when` rules that have fired. */
    readonly fired: readonly string[];
    /** One for each `at` rule that has had a value. */
    readonly timers: readonly Timer[];
  };
}

export type Pausable = "SKILL" | "CHANNEL" | "SCHEDULE" | "PROCESS_INSTANCE";

/** Who paused something, why and when. */
export type Paused = { readonly reason: string; readonly actor: string | null; readonly at: Time };

export interface WorkflowRow extends Row {
  readonly processId: Id;
  readonly workflow: string;
  readonly workflowVersion: number;
  readonly release: number;
  readonly role: string;
  readonly roleVersion: number;
  readonly state: InstanceState;
  readonly outcome: string | null;
  readonly output: Value;
  readonly reason: string | null;
  readonly startedAt: Time;
  readonly endedAt: Time | null;
  /** Only the kernel reads this. */
  readonly progress: {
    readonly ending?: EndState;
    /** Whether its end undoes what has succeeded. */
    readonly undoes?: boolean;
    readonly input: Fields;
    /** The dispatch whose message started it. */
    readonly startedBy?: Id;
    /** For steps that a migration renamed: the name that their wait tokens derive from. */
    readonly tokenNames?: Readonly<Record<string, string>>;
    /** The steps that had finished when it was migrated, and that the new version may yet reach. */
    readonly finished?: readonly string[];
    /** A router's run: the posts that it decides on, and what has come of them. */
    readonly routing?: {
      readonly posts: readonly Id[];
      readonly thread: string;
      readonly ledTo?: string;
      readonly ledToCase?: CaseAddress;
      /** The cases of the messages after the first, with their ids. */
      readonly alsoLedTo?: readonly (CaseAddress & { readonly id?: string })[];
      readonly why?: string;
      readonly model?: Value;
    };
  };
}

export type TaskKind =
  ("CODE" | "AI" | "HYBRID" | "HUMAN" | "EXTERNAL") | ("WAIT" | "REVIEW" | "SEND" | "SLEEP");

export type TaskState =
  | ("RECEIVED" | "ROUTED" | "PLANNED" | "RUNNING")
  | ("WAITING_INPUT" | "WAITING_REVIEW" | "RETRY_WAIT")
  | ("SUCCEEDED" | "FAILED" | "CANCELLED");

export interface TaskRow extends Row {
  readonly processId: Id;
  readonly workflowId: Id;
  readonly release: number;
  readonly role: string;
  /** An undo's is `step.undo`. */
  readonly step: string;
  readonly kind: TaskKind;
  readonly skill: string | null;
  readonly state: TaskState;
  /** A held task has ended, and stays live until its hold does. */
  readonly held: boolean;
  readonly assignee: string | null;
  /** A review's input is its candidate. Its time of creation is in its id. */
  readonly input: Value;
  readonly result: Value;
  readonly endedAt: Time | null;
  readonly detail: TaskDetail;
}

/** What no list is filtered by. Absent means null or empty. */
export interface TaskDetail {
  readonly workflow: string;
  readonly frameId: Id;
  readonly stepVersion: number;
  readonly skillVersion?: number;
  readonly branch?: readonly string[];
  readonly history: readonly TaskState[];
  readonly executions?: readonly Execution[];
  /** Where its step overrides its skill. */
  readonly retry?: Partial<Retry>;
  readonly timeoutMs?: number;
  readonly idempotencyKey?: string;
  readonly parentTaskId?: Id;
  /** The span of the message that led to it. */
  readonly trace?: string;
  /** On the review that asks a person for a failed task's result: that task's input. */
  readonly skillInput?: Value;
  readonly error?: string;
  readonly errorCode?: string;
  readonly evidence?: readonly string[];
  /** The newest messages that `attach` has added, and the size of the others. See `attachments.ts`. */
  readonly attached?: readonly AttachedMessage[];
  readonly earlierAttachedBytes?: number;
  readonly waitToken?: string;
  /** Its step's `due`, or else when its `after` falls due or its sleep ends. */
  readonly dueAt?: Time;
  /** Its step's `due` has passed, or had when it ended. */
  readonly overdue?: true;
  /** Absent if it is 0. */
  readonly priority?: number;
  /** At most one: for its retry, its attempt, its sleep or the person who is to do it. */
  readonly timers?: readonly Timer[];
  /** Its wait and then its attachments, each with the key under which it is indexed. */
  readonly listens?: readonly Listening[];
  readonly review?: {
    /** While it is open, `reviewVersion` may give more. */
    readonly version: number;
    /** While it is open: the case's version when it was opened or last revised. */
    readonly caseVersion?: number;
    readonly decision?: ReviewDecision;
    readonly reason?: string;
  };
  /** Who decided the review or finished the human task. */
  readonly actor?: string;
  readonly deliveryId?: Id;
  /** The undo that it runs. */
  readonly undoId?: Id;
  /** Its step was dropped in mid-attempt. The result is awaited, and then this undo runs. */
  readonly doomed?: { readonly undoId: Id; readonly end: "SUCCEEDED" | "CANCELLED" };
}

export interface Listening {
  readonly message: string;
  /** The message's fields that must have given values, joined by spaces, and those values. */
  readonly fields: string;
  readonly key: string;
  /** For those fields, should a message from another release lack them. Absent if all are null. */
  readonly defaults?: readonly Value[];
  /** Absent if any thread will do. */
  readonly thread?: string | null;
}

export type ReviewDecision = "APPROVE" | "CORRECT" | "REJECT";

export type { Execution, ExecutionState };

export type AttachedMessage = { readonly message: string; readonly payload: Value };

export type DispatchKind = "IGNORE" | "ASSIGN" | "ATTACH";
export type IgnoreReason = "NO_MATCH" | "AMBIGUOUS" | "ALREADY_RUNNING" | "NO_ROUTE";

export interface DispatchDecision {
  readonly kind: DispatchKind;
  readonly reason?: IgnoreReason;
  readonly detail?: string;
  readonly processIds?: readonly Id[];
  readonly taskIds?: readonly Id[];
  /** How many cases got the message, if not just one. */
  readonly reached?: number;
  /** The case that took it from the case of its value. The ids above are of that case. */
  readonly caseId?: Id;
  readonly release: number;
  readonly at: Time;
}

/** What a message's copies have led to. */
export interface Reach {
  readonly reached: number;
  readonly kind: DispatchKind;
  readonly reason?: IgnoreReason;
}

/** Live while it is on offer, or while a post waits to be routed. */
export interface DispatchRow extends Row {
  /** Unique within the case. A partner's holds their party too: see `storedId`. */
  readonly messageId: string;
  /** Null for a post. */
  readonly message: string | null;
  readonly payload: Fields;
  /**
   * What its decisions add up to. Null for a post that is not routed yet, or that was turned into
   * messages, which have dispatches of their own; and for a message that has gone on to another
   * case, which has its record. Lists leave those out.
   */
  readonly kind: DispatchKind | null;
  readonly detail: {
    /** The first is the answer that the sender got. */
    readonly decisions: readonly DispatchDecision[];
    readonly keptUntil?: Time;
    /** The index by which it looked for its case. */
    readonly index?: string;
    /** In the case of its value: what the case that takes it must know of its sender. */
    readonly keptFor?: {
      readonly within?: Within;
      readonly actor?: string;
      readonly chain?: Chain;
      readonly trace?: string;
    };
    /** While its copies are being sent. */
    readonly fanOut?: { readonly forwardsLeft: number; readonly reach: Reach };
    /** The alert that says that it found several cases. */
    readonly alertId?: Id;
    /** The record of the same message, whose taking a rewind has undone. */
    readonly copyOf?: Id;
    /** What it counts for in `ledger.kept`. */
    readonly keptBytes?: number;
    /** For a post: the id of the first message that was published from it, and its case. */
    readonly ledTo?: string;
    readonly ledToCase?: CaseAddress;
    readonly alsoLedTo?: readonly (CaseAddress & { readonly id?: string })[];
    /** For a post: its photos or files are still to come. */
    readonly fetching?: boolean;
    readonly thread?: string;
    readonly waitToken?: string;
    readonly model?: Value;
    /** On a message from before each party had its own ids, whose party is not known: who sent it. */
    readonly sender?: string;
    /** Other content that is a repeat under this id, since an upgrade made ids or keys equal. */
    readonly namesakes?: readonly Pick<DispatchRow, "message" | "payload" | "detail">[];
  };
}

export type DeliveryState = "ACCEPTED" | "SENT" | "UNKNOWN" | "FAILED";

/** Live until it is SENT or FAILED. */
export interface DeliveryRow extends Row {
  readonly taskId: Id;
  readonly role: string;
  readonly channel: string;
  readonly state: DeliveryState;
  readonly payload: Fields;
  readonly detail: {
    /** The instances of its task, which it outlives. */
    readonly source: Attribution;
    readonly owner?: string;
    readonly to?: string;
    readonly idempotencyKey: string;
    /** The payload's fields that are `Decimal`s. */
    readonly decimals?: readonly string[];
    /** The `Evidence` in the payload. */
    readonly evidence?: readonly string[];
    readonly attempts: number;
    /** The one that it has been tried under. */
    readonly bindingVersion?: number;
    /** Names the attempt whose request may have left, until its outcome is known. */
    readonly lease?: string;
    readonly retryAt?: Time;
    /** While it is UNKNOWN: when its provider is next asked, and how often it has been. */
    readonly askAt?: Time;
    readonly asked?: number;
    /** Its process instance is paused, so those behind it go first. */
    readonly paused?: true;
    /** An operator has decided that it goes again. */
    readonly resent?: boolean;
    readonly receipt?: string;
    readonly error?: string;
    /** The alert that closes when it is settled. */
    readonly alertId?: Id;
  };
}

/** Live while it is open. Its time of raising is in its id. */
export interface AlertRow extends Row {
  readonly text: string;
  readonly role: string | null;
  readonly owner: string | null;
  readonly taskId: Id | null;
  readonly resolvedAt: Time | null;
}
