import type { Type } from "../values/type.js";
import type { Fields, Value } from "../values/value.js";
import type { EventData } from "./events.js";
import type { Chain } from "./transition/chain.js";
import type {
  CaseAddress,
  DeliveryState,
  DispatchDecision,
  DispatchRow,
  Id,
  IndexValue,
  Reach,
  ReviewDecision,
  Time,
  Within,
} from "./rows.js";

/**
 * Every change is a command on one case. Access has been checked by then. A command that names a
 * row which is no longer live is refused with CONFLICT.
 */
export type Command = {
  readonly actor?: string;
  /** Names a span. It is handed on, unread, to the tasks and messages that follow from it. */
  readonly trace?: string;
  /** It comes out of a restored backup, and the lost database may have had it for this long. */
  readonly repeatRiskMs?: number;
} & (
  | Publish
  | Post
  | Fetched
  | WorkerCommand
  | PersonCommand
  | AddComment
  | OperatorCommand
  | DeliveryCommand
  | Migrate
  /** Fires what is due, and leases what is ready if the context has a worker. */
  | { readonly kind: "wake" }
  /** As `wake`, for a case in a restored backup: it holds what may have been done since. */
  | { readonly kind: "restored" }
  /** These relays have been published. One that was refused for good raises an alert. */
  | { readonly kind: "relayed"; readonly relays: readonly Relayed[] }
  /** The case of this value has kept a message, which this case may be owed. */
  | ({ readonly kind: "collect" } & IndexValue)
  /** The case has been given all that was kept for the values that it has come under. */
  | { readonly kind: "collected" }
  | Receipt
);

export interface Relayed {
  readonly id: Id;
  readonly error?: string | undefined;
  /** For copies: what they led to. */
  readonly reach?: Reach;
}

/** Tells the case of a value that one of its kept messages has been taken. */
export interface Receipt {
  readonly kind: "receipt";
  readonly dispatchId: Id;
  readonly decision: DispatchDecision;
}

/** How a message with no key finds its cases. */
export interface ByIndex extends IndexValue {
  readonly every?: true | undefined;
  readonly within?: Within | undefined;
}

/** Made by `addressMessage`, which decodes the payload and finds its case. */
export interface Publish {
  readonly kind: "publish";
  readonly message: string;
  readonly messageId: string;
  /** An id under which the case may have it already. */
  readonly formerId?: string | undefined;
  readonly payload: Fields;
  /** The release that decoded the payload. */
  readonly release: number;
  readonly thread?: string;
  readonly waitToken?: string;
  /** From a partner who may begin a case with it: the facts that make a new case theirs. */
  readonly scopeFacts?: Fields | undefined;
  /** From a relay: the publishes that led to it, and the model that a router asked. */
  readonly chain?: Chain;
  readonly model?: Value;
  readonly by?: ByIndex | undefined;
  /** For the case of its value: the keys of the cases that it found. */
  readonly found?: readonly CaseAddress["key"][];
  /** It was kept in the case of its value, as this dispatch. */
  readonly keptAs?: Id;
  readonly redirected?: EventData["MESSAGE_REDIRECTED"];
}

/** Made by `addressPost`, for the built-in case of its channel and thread. */
export interface Post extends PostFiles {
  readonly kind: "post";
  readonly messageId: string;
  readonly sender: string;
  readonly text: string;
  readonly photos: readonly string[];
  readonly subject?: string;
  readonly album?: string;
  /** These follow, in `fetched`. Until then it keeps its place in its thread and its album. */
  readonly fetching?: "photos" | "files";
  /** It is only recorded, as IGNORE, and no router sees it. */
  readonly ignored?: { readonly why: string; readonly alert: boolean; readonly isPolled?: boolean };
}

export interface PostFiles {
  readonly files?: readonly string[] | null | undefined;
  /** In the same order. */
  readonly fileNames?: readonly string[] | null | undefined;
  /** For each file that is missing, why. */
  readonly lostFiles?: readonly string[] | undefined;
}

export interface Fetched extends PostFiles {
  readonly kind: "fetched";
  readonly postId: Id;
  readonly photos: readonly string[];
  /** For each photo that could not be fetched, why. */
  readonly losses: readonly string[];
}

export interface Lease {
  readonly taskId: Id;
  readonly token: string;
}

export type AttemptEnd =
  /** It was leased, but its executor was never started. */
  | { readonly state: "WITHDRAWN"; readonly why: string }
  /** The kernel validates the result, and one that is not valid fails the attempt. */
  | {
      readonly state: "SUCCEEDED";
      readonly result: unknown;
      /**
       * The type object with which an executor of this process has decoded the result. It counts
       * only if it is the very one that the skill has, which nothing from outside can be.
       */
      readonly decodedAs?: Type | undefined;
      readonly evidence?: readonly string[] | undefined;
    }
  | {
      readonly state: "FAILED";
      readonly error: string;
      readonly code?: string;
      readonly retryable: boolean;
      /** What a provider asked for: the next attempt comes no sooner. */
      readonly retryAfterMs?: number;
    }
  | { readonly state: "TIMED_OUT" }
  /** Given up by a clean shutdown, which does not count as an attempt. */
  | { readonly state: "CANCELLED" };

export type WorkerCommand =
  | (Lease & {
      readonly kind: "endAttempt";
      readonly end: AttemptEnd;
      /** What ran, if it was not what the lease named, and the model's metadata. */
      readonly executor?: string;
      readonly model?: Value;
    })
  /** Checks a tool call against the pinned role, skill and budget, counts it and audits it. */
  | (Lease & { readonly kind: "callTool"; readonly tool: string; readonly input: unknown })
  /** Leases those of these tasks that are still PLANNED. */
  | {
      readonly kind: "claim";
      readonly taskIds: readonly Id[];
      readonly worker: string;
      readonly leaseMs: number;
    }
  | (Lease & { readonly kind: "heartbeat"; readonly leaseMs: number })
  /** Ends as LOST every attempt that one of these workers is running. */
  | { readonly kind: "reap"; readonly workers: readonly string[] }
  /** No live worker has these skills: raises one alert for each, closed when it gets to run. */
  | { readonly kind: "unserved"; readonly skills: readonly string[] };

export interface AddComment {
  readonly kind: "addComment";
  /** Its author's own name for it. */
  readonly sentId?: string | undefined;
  readonly text: string;
  readonly evidence: readonly string[];
  readonly shared: boolean;
  /** It may have ended, so it is not loaded. */
  readonly aboutTaskId: Id | null;
  /** The role under which a partner writes. */
  readonly partnerRole: string | null;
}

export interface Claimant {
  /**
   * The task's version, if the caller saw no assignee on it. One that it had all the same was named
   * in another party's time, and holds it no longer.
   */
  readonly freeAt?: number | undefined;
}

export type PersonCommand = Claimant &
  (
    | {
        readonly kind: "decideReview";
        readonly taskId: Id;
        readonly expectedVersion: number;
        readonly decision: ReviewDecision;
        readonly correction?: unknown;
        readonly reason?: string;
      }
    /** A human task, or a follow-up. A held task is finished through a new follow-up. */
    | {
        readonly kind: "finishTask";
        readonly taskId: Id;
        readonly result: unknown;
        readonly evidence?: readonly string[];
        /** From a member of its role, who found it open: once it is held, it is an operator's. */
        readonly unlessHeld?: boolean;
      }
    /** The person cannot do a human task, which has just the one attempt. */
    | { readonly kind: "abandonTask"; readonly taskId: Id; readonly error: string }
    | {
        readonly kind: "assignTask";
        readonly taskId: Id;
        readonly assignee: string | null;
        /** From a supervisor or an operator, who may take it from its assignee. */
        readonly overrides?: boolean;
      }
  );

export type OperatorCommand = { readonly reason: string } & (
  | { readonly kind: "retryTask" | "cancelTask"; readonly taskId: Id }
  | { readonly kind: "moveTimer"; readonly taskId: Id; readonly to: Time }
  | { readonly kind: "skipStep"; readonly taskId: Id; readonly result: unknown }
  | Rewind
  | Redirect
  /** Without `alertIds`, all the failures that hold the instance. */
  | { readonly kind: "dismissFailures"; readonly processId: Id; readonly alertIds?: readonly Id[] }
  | { readonly kind: "cancelWorkflow"; readonly workflowId: Id }
  | { readonly kind: "cancelProcess"; readonly processId: Id; readonly force: boolean }
  | { readonly kind: "pauseProcess" | "unpauseProcess"; readonly processId: Id }
  | { readonly kind: "pauseSchedule" | "unpauseSchedule" }
  | { readonly kind: "resumeProcess"; readonly processId: Id }
  | { readonly kind: "correctFacts"; readonly facts: unknown; readonly expectedVersion: number }
  | { readonly kind: "resolveAlert"; readonly alertId: Id }
  /** `tick` is what its actions see. By default that is now. */
  | { readonly kind: "fireSchedule"; readonly tick?: Time | undefined }
);

export interface Redirect {
  readonly kind: "redirectMessage";
  /** As it is stored in this case. */
  readonly messageId: string;
  readonly to: CaseAddress;
  readonly reason: string;
}

export interface Rewind {
  readonly kind: "rewind";
  readonly workflowId: Id;
  readonly toStep: string;
  readonly history: RewindHistory;
  readonly dryRun: boolean;
  readonly reason: string;
}

/** What a rewind needs of rows that may no longer be live. */
export interface RewindHistory {
  /** The case's version when it was read. */
  readonly version: number;
  readonly tasks: readonly PastTask[];
  /** Those that were taken by the tasks which a dry run has named. */
  readonly messages: readonly DispatchRow[];
}

export interface PastTask {
  readonly id: Id;
  readonly step: string;
  readonly keys: readonly string[];
  /** It has had an attempt. */
  readonly hasBegun: boolean;
}

export interface Settlement {
  readonly state: Exclude<DeliveryState, "ACCEPTED">;
  readonly receipt?: string;
  readonly error?: string;
  readonly reason?: string;
  /** For UNKNOWN: when to ask the provider, if it can be asked. */
  readonly askAt?: Time | undefined;
}

export type DeliveryEnd =
  | Settlement
  /** It is certain that nothing was sent, and it is to be tried again. */
  | {
      readonly state: "ACCEPTED";
      readonly error: string;
      readonly retryAt: Time;
      readonly alert: boolean;
    };

export type DeliveryFinding = "SENT" | "FAILED" | "RESEND";

export type DeliveryCommand = { readonly deliveryId: Id } &
  /** Once this has committed, the request may leave. */
  (
    | {
        readonly kind: "beginDelivery";
        readonly attempt: number;
        readonly lease: string;
        readonly bindingVersion: number | undefined;
      }
    | { readonly kind: "endDelivery"; readonly lease: string; readonly end: DeliveryEnd }
    | ({ readonly kind: "settleDelivery" } & Settlement)
    /** It cannot be tried at all: raises an alert, once. */
    | { readonly kind: "stallDelivery"; readonly error: string }
    /** Takes the inquiry that was due, so that only one worker makes it. */
    | { readonly kind: "askAboutDelivery"; readonly dueAt?: Time; readonly nextAt?: Time }
    | {
        readonly kind: "reconcileDelivery";
        readonly finding: DeliveryFinding;
        readonly receipt?: string | undefined;
        readonly reason: string;
      }
  );

/** Its plan is the same command, decided on a state that is then thrown away. */
export interface Migrate {
  readonly kind: "migrate";
  readonly processId: Id;
  /** A plan expects none. */
  readonly expectedVersion?: number;
  /** `Releases` must have it. */
  readonly toRelease: number;
  /** `WORKFLOW.name` for what is within a workflow; else a workflow's name or a rule's. */
  readonly renames: readonly { readonly from: string; readonly to: string }[];
  /** For `WORKFLOW.name`s, as the target release has them, that the instance lacks. */
  readonly results: readonly { readonly step: string; readonly result?: unknown }[];
  readonly reason: string;
}
