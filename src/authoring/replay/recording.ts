import type { AttemptEnd, Migrate, Settlement } from "../../kernel/commands.js";
import type { CaseAddress, ReviewDecision, Time } from "../../kernel/rows.js";
import type { Limits } from "../../values/limits.js";
import type { Fields, Value } from "../../values/value.js";

/* What a server gives of its cases, as JSON, so that they can be played again somewhere else. */

/** Raised whenever these types change, since a command line may not be as old as its server. */
export const RECORDING_FORMAT = 1;

export interface RecordingIndex {
  readonly format: number;
  readonly cases: number;
  /** The one in force. Null before the first deploy. */
  readonly release: number | null;
  readonly limits: Limits;
  /** Oldest first. */
  readonly loads: readonly TableLoad[];
}

export interface TableLoad {
  readonly table: string;
  readonly version: number;
  readonly at: Time;
}

export interface RecordingPage {
  readonly cases: readonly (Recording | Unrecorded)[];
  readonly next: string | null;
}

export interface Unrecorded extends CaseAddress {
  /** Why it cannot be played. */
  readonly why: string;
}

/** All that came to a case from outside, and what came of it. */
export interface Recording extends CaseAddress {
  /** When it was read. */
  readonly until: Time;
  /** Those that it ran on, in rising order. */
  readonly releases: readonly number[];
  readonly inputs: readonly Input[];
  /** Oldest first. Of waits and sleeps, only the steps that something else refers to. */
  readonly tasks: readonly RecordedTask[];
  readonly reads: readonly TableRead[];
  readonly summary: Summary;
}

/** `order` is its place among the case's events. */
export interface RecordedTime {
  readonly at: Time;
  readonly order: number;
}

export interface TableRead extends RecordedTime {
  readonly table: string;
  readonly version: number | null;
}

/** A workflow instance, by the name with which it started and how many had started with that. */
export interface WorkflowRef {
  readonly name: string;
  readonly nth: number;
}

export type Input = RecordedTime & { readonly actor?: string | undefined } & InputBody;

export type InputBody =
  | { readonly kind: "wake" }
  | MessageInput
  | ({ readonly reason: string } & (
      | { readonly kind: "correctFacts"; readonly facts: Fields; readonly appended?: Fields }
      | { readonly kind: "redirectMessage"; readonly message: number; readonly to: CaseAddress }
      | { readonly kind: "cancelWorkflow"; readonly workflow: WorkflowRef }
      | { readonly kind: "rewind"; readonly workflow: WorkflowRef; readonly toStep: string }
      | ({ readonly process: string } & (
          | { readonly kind: "pauseProcess" | "unpauseProcess" | "resumeProcess" }
          | { readonly kind: "cancelProcess"; readonly force: boolean }
          | { readonly kind: "dismissFailures"; readonly what: readonly string[] }
          | Pick<Migrate, "kind" | "toRelease" | "renames" | "results">
        ))
    ));

export interface MessageInput {
  readonly kind: "publish";
  readonly message: string;
  readonly payload: Fields;
  readonly release: number;
  readonly party?: string | undefined;
  readonly thread?: string | undefined;
  readonly waitToken?: string | undefined;
  readonly scopeFacts?: Fields | undefined;
  /** A rule, a router or a schedule published it. */
  readonly relayed?: true | undefined;
  /** It came at the end of so long a chain of publishes that it could lead to no more. */
  readonly isLastHop?: true | undefined;
}

export interface RecordedTask {
  readonly workflow: WorkflowRef;
  /** As it was called when it opened. */
  readonly step: string;
  readonly keys: readonly string[];
  /** See `workOf`. */
  readonly work: string;
  /** Absent where a migration may have changed it, and the keys too. */
  readonly input?: Value | undefined;
  readonly openedAt: Time;
  readonly succeeded: boolean;
  /** A wait's token, or the id of a send. Only if something that came to the case quotes it. */
  readonly madeName?: string | undefined;
  readonly acts: readonly Act[];
}

/** What was done to a task. */
export type Act = RecordedTime & { readonly actor?: string | undefined } & ActBody;

export type ActBody =
  /** `leaseMs` is for an attempt that was claimed. */
  | { readonly kind: "start"; readonly leaseMs?: number | undefined }
  | { readonly kind: "endAttempt"; readonly end: AttemptEnd }
  | { readonly kind: "lose" | "unserved" }
  | {
      readonly kind: "decideReview";
      readonly decision: ReviewDecision;
      readonly result: Value;
      readonly reason?: string | undefined;
    }
  | {
      readonly kind: "finishTask";
      readonly result: Value;
      readonly evidence?: readonly string[] | undefined;
    }
  | { readonly kind: "abandonTask"; readonly error: string }
  | ({ readonly kind: "settleDelivery" } & Settlement)
  | { readonly kind: "retryTask" | "cancelTask"; readonly reason: string }
  | { readonly kind: "moveTimer"; readonly to: Time; readonly reason: string }
  | { readonly kind: "skipStep"; readonly result: Value; readonly reason: string }
  /** Nothing is known of what it would have given after this. */
  | { readonly kind: "ended" };

/** What is compared. Each list is oldest first. */
export interface Summary {
  readonly facts: Fields;
  /** The state of each instance, by process. */
  readonly processes: Lists;
  /** Hand-offs and ends, by workflow. */
  readonly outcomes: Lists;
  /** By channel. */
  readonly sends: Lists;
}

export type Lists = Readonly<Record<string, readonly Value[]>>;
