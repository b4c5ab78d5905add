import type { ValueEdit } from "../values/value-edits.js";
import type { Fields, Value } from "../values/value.js";
import type * as rows from "./rows.js";

type Reason = { readonly reason: string | null };
type OfCase = { readonly type: string; readonly key: readonly string[] };
type OfWorkflow = { readonly workflow: string };
type Outcome = OfWorkflow & { readonly outcome: string; readonly output: Value };
type ProcessEnd = Reason & { readonly process: string };
/** `target` is a name. For an instance it is that of its process. */
type PauseChange = Reason & { readonly kind: rows.Pausable; readonly target: string };
type OfReview = { readonly step: string; readonly version: number };
type DefinitionVersion = { readonly kind: string; readonly name: string; readonly version: number };

/** `size` is about that of the fact's JSON after the edits. */
export type FactEdit = {
  readonly fact: string;
  readonly size: number;
  readonly edits: readonly ValueEdit[];
};

/** The `data` of each kind of event. */
export interface EventData {
  /** `message` is null for a post. */
  MESSAGE_DISPATCHED: {
    message: string | null;
    messageId: string;
    /** The partner whose id that is. */
    party?: string;
    kind: rows.DispatchKind;
    reason?: rows.IgnoreReason;
    /** Nothing has taken it, and it stays on offer. */
    kept?: true;
  };
  /** Both cases have one. */
  MESSAGE_REDIRECTED: {
    message: string;
    messageId: string;
    from: OfCase;
    to: OfCase;
    reason: string;
  };
  /**
   * The new values. A long list that has only been added to has its new items in `appended`. A fact
   * that is in `edited` is null in `facts`, where the API puts its value.
   */
  FACTS_CHANGED: {
    facts: Fields;
    appended?: Fields;
    edited?: readonly FactEdit[];
    rule?: string;
    reason?: string;
  };
  RULE_FIRED: { process: string; rule: string };
  PROCESS_STARTED: { process: string; version: number; release: number };
  PROCESS_HELD: Reason;
  PROCESS_RESUMED: Reason;
  /** `what` is the workflow that will not start again, or the rule that will not fire. */
  FAILURE_DISMISSED: Reason & { what: string };
  PROCESS_ENDING: Reason & { force?: boolean };
  PROCESS_COMPLETED: ProcessEnd;
  PROCESS_FAILED: ProcessEnd;
  PROCESS_CANCELLED: ProcessEnd;
  PROCESS_MIGRATED: Reason & {
    from: number;
    to: number;
    renames: readonly { from: string; to: string }[];
    supplied: readonly string[];
  };
  WORKFLOW_STARTED: OfWorkflow;
  WORKFLOW_CHANGED: OfWorkflow & Reason & { state: rows.InstanceState };
  WORKFLOW_REWOUND: OfWorkflow & Reason & { step: string };
  WORKFLOW_HANDED_OFF: Outcome;
  WORKFLOW_COMPLETED: Outcome;
  WORKFLOW_FAILED: OfWorkflow & Reason;
  WORKFLOW_CANCELLED: OfWorkflow & Reason;
  TASK_CHANGED: {
    step: string;
    state: rows.TaskState;
    held?: boolean;
    error?: string;
    /** The number of the attempt that has begun. */
    attempt?: number;
    assignee?: string | null;
    priority?: number;
    /** The message that has been attached. */
    attached?: string;
    /** Its step was cancelled in mid-attempt, and its result is awaited so that it can be undone. */
    awaited?: boolean;
    reason?: string;
  };
  /** The times are instants. Null is a reminder that is not armed. */
  TIMER_MOVED: {
    step: string;
    timer: string;
    from: string | null;
    to: string | null;
    reason?: string;
  };
  /** A `parallel`, an `each` or a `call` has no task, so its event names none. */
  TASK_OVERDUE: { step: string; dueAt: string };
  STEP_SKIPPED: Reason & { step: string };
  REVIEW_OPENED: OfReview;
  REVIEW_CHANGED: OfReview & { because: "facts" | "attachment" | "migration" };
  REVIEW_DECIDED: OfReview & Reason & { decision: rows.ReviewDecision };
  DELIVERY_CHANGED: {
    channel: string;
    state: rows.DeliveryState;
    attempt?: number;
    error?: string;
    retryAt?: string;
    /** How often its provider has been asked what became of it. */
    asked?: number;
    finding?: "RESEND";
    reason?: string;
  };
  /** Its author is the actor. If that is a partner, the event has their role. */
  COMMENT_ADDED: { id: rows.Id; text: string; evidence: readonly string[]; shared: boolean };
  PAUSED: PauseChange;
  UNPAUSED: PauseChange;
  ALERT_RAISED: { text: string; owner: string | null };
  ALERT_RESOLVED: Reason & { text: string };
  RELEASE_DEPLOYED: {
    release: number;
    commit: string | null;
    changed: readonly DefinitionVersion[];
    removed: readonly DefinitionVersion[];
  };
  DECISION_EVALUATED: { decision: string; rows: readonly number[] };
  /**
   * `row` counts from 1, and is null if the look-up found none. It is absent where a transition read
   * the table and kept no look-up, as for a condition that did not hold. A sample is version 0, and
   * a table that was never loaded has null.
   */
  TABLE_READ: { table: string; version: number | null; row?: number | null };
  TABLE_LOADED: Reason & {
    table: string;
    version: number;
    rows: number;
    added: number;
    changed: number;
    removed: number;
    restoredFrom?: number;
  };
  /**
   * The times are instants. The ticks from `missedFrom` up to this one were missed and do not fire.
   * Only one that was fired by hand has a `reason`.
   */
  SCHEDULE_FIRED: {
    schedule: string;
    tick: string;
    missedFrom?: string;
    reason?: string;
    error?: string;
  };
  TOOL_CALLED: { step: string; attempt: number; tool: string; input?: Fields; refused?: string };
  /** It counts the texts and the files. After `whole` it belongs to no case. */
  CASE_ERASED: Reason & { type: string; whole: boolean; texts: number; files: number };
  /** Every transition has at least one event. This one stands in where no other tells of it. */
  CASE_ADVANCED: Record<string, never>;
}

export type EventKind = keyof EventData;

export type EventBody<Kind extends EventKind = EventKind> = {
  [Each in Kind]: { readonly kind: Each; readonly data: Readonly<EventData[Each]> };
}[Kind];

export interface EventHeader extends rows.Attribution {
  /** The case's version after the transition. */
  readonly version: number;
  readonly at: rows.Time;
  readonly actor: string | null;
}

export type CaseEvent<Kind extends EventKind = EventKind> = EventHeader & EventBody<Kind>;

/**
 * What a partner, who holds roles but may not read the whole tenant, sees of one kind of event.
 * A kind with neither list is hidden from them, and so is every field that is not listed.
 */
export interface PartnerView<Field = string> {
  /** The fields for anyone who holds a role on the case. */
  readonly anyRole?: readonly Field[];
  /** Further fields for the members of the role whose work the event tells of. */
  readonly ownRole?: readonly Field[];
  /** Otherwise they are told who acted only if they did so themselves. */
  readonly showsActor?: true;
}

/** A `reason` may quote any fact, so only that of a review, which is the role's own, is shown. */
export const PARTNER_VIEWS: { readonly [Kind in EventKind]: PartnerView<keyof EventData[Kind]> } = {
  MESSAGE_DISPATCHED: {},
  MESSAGE_REDIRECTED: {},
  // Each of these is cut further, to the facts that the partner's roles read.
  FACTS_CHANGED: { anyRole: ["facts", "appended", "edited"] },
  RULE_FIRED: {},
  PROCESS_STARTED: { anyRole: ["process"] },
  PROCESS_HELD: { anyRole: [] },
  PROCESS_RESUMED: { anyRole: [] },
  FAILURE_DISMISSED: {},
  PROCESS_ENDING: { anyRole: [] },
  PROCESS_COMPLETED: { anyRole: ["process"] },
  PROCESS_FAILED: { anyRole: ["process"] },
  PROCESS_CANCELLED: { anyRole: ["process"] },
  PROCESS_MIGRATED: { anyRole: [] },
  WORKFLOW_STARTED: { anyRole: ["workflow"] },
  WORKFLOW_CHANGED: { anyRole: ["workflow", "state"] },
  WORKFLOW_REWOUND: { anyRole: ["workflow"], ownRole: ["step"] },
  WORKFLOW_HANDED_OFF: { anyRole: ["workflow", "outcome"], ownRole: ["output"] },
  WORKFLOW_COMPLETED: { anyRole: ["workflow", "outcome"], ownRole: ["output"] },
  WORKFLOW_FAILED: { anyRole: ["workflow"] },
  WORKFLOW_CANCELLED: { anyRole: ["workflow"] },
  TASK_CHANGED: {
    ownRole: [
      "step",
      "state",
      "held",
      "error",
      "attempt",
      "assignee",
      "priority",
      "attached",
      "awaited",
    ],
  },
  TIMER_MOVED: { ownRole: ["step", "timer", "from", "to"] },
  TASK_OVERDUE: { ownRole: ["step", "dueAt"] },
  STEP_SKIPPED: { ownRole: ["step"] },
  REVIEW_OPENED: { ownRole: ["step", "version"] },
  REVIEW_CHANGED: { ownRole: ["step", "version", "because"] },
  REVIEW_DECIDED: { ownRole: ["step", "version", "decision", "reason"], showsActor: true },
  DELIVERY_CHANGED: {
    ownRole: ["channel", "state", "attempt", "error", "retryAt", "asked", "finding"],
  },
  // A role with a scope sees only those that are shared, or that the reader wrote.
  COMMENT_ADDED: { anyRole: ["text", "evidence", "shared"], showsActor: true },
  PAUSED: {},
  UNPAUSED: {},
  ALERT_RAISED: { ownRole: ["text", "owner"] },
  ALERT_RESOLVED: { ownRole: ["text"] },
  RELEASE_DEPLOYED: {},
  DECISION_EVALUATED: { ownRole: ["decision", "rows"] },
  TABLE_READ: { ownRole: ["table", "version", "row"] },
  TABLE_LOADED: {},
  SCHEDULE_FIRED: {},
  TOOL_CALLED: { ownRole: ["step", "attempt", "tool", "input", "refused"] },
  CASE_ERASED: { anyRole: [] },
  CASE_ADVANCED: {},
};

export const EVENT_KINDS = Object.keys(PARTNER_VIEWS) as readonly EventKind[];
