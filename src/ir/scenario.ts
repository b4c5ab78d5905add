import type { Expression, RecordExpression } from "./expression.js";

/** A test. It is no part of a program: it is never deployed, and so it may hold positions. */
export interface Scenario {
  readonly name: string;
  readonly path: string;
  readonly lines: readonly Line[];
}

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly text: string;
  /** The type that `case` has here. */
  readonly caseType: string | undefined;
  readonly action: Action;
}

export type Action =
  | Stub
  | Publish
  | Post
  | Decision
  | { readonly kind: "load"; readonly table: string; readonly rows: Expression }
  /** A `Duration`. */
  | { readonly kind: "advance"; readonly by: Expression }
  /** An `Instant`. */
  | { readonly kind: "advance to"; readonly to: Expression }
  | Stop
  | { readonly kind: "deliver"; readonly step: Subject; readonly state: DeliveryOutcome }
  | { readonly kind: "refused"; readonly code: string; readonly action: Action }
  /** Each part of the key is a `Text`. */
  | { readonly kind: "use"; readonly caseType: string; readonly key: readonly Expression[] }
  | { readonly kind: "expect state"; readonly subject: Subject; readonly state: string }
  /** One claim for each side of an `and`. */
  | { readonly kind: "expect"; readonly claims: readonly Claim[] };

export type DeliveryOutcome = "SENT" | "UNKNOWN" | "FAILED";

/** Its expressions see the skill's parameters and `attempt`. */
export interface Stub {
  readonly kind: "stub";
  readonly skill: string;
  /** Its tasks stay open, for other lines to end. */
  readonly waits?: true;
  /** A `Duration`. */
  readonly takes?: Expression;
  readonly result?: Expression;
  readonly fails?: { readonly why: Expression; readonly times?: number };
}

export interface Publish {
  readonly kind: "publish";
  readonly message: string;
  readonly payload: Expression;
  readonly id?: Expression;
  readonly thread?: Expression;
  /** The wait whose token it carries. */
  readonly for?: Subject;
}

export interface Post {
  readonly kind: "post";
  readonly channel: string;
  /** `text`, `photos`, `sender`, `thread`, `album` and `id`, each of which may be null. */
  readonly input: RecordExpression;
}

/** What a person or an operator does. */
export interface Decision {
  readonly kind: "approve" | "reject" | "correct" | "finish" | "retry";
  readonly step: Subject;
  /** The reason of a rejection, or else the result. */
  readonly value?: Expression;
  readonly by?: Expression;
}

/** A task fails for good, or an operator cancels something. Both expressions are `Text`s. */
export interface Stop {
  readonly kind: "fail" | "cancel";
  readonly step: Subject;
  readonly why: Expression;
  readonly code?: Expression;
}

export interface Subject {
  /** As it was written. */
  readonly text: string;
  /** `block` is a `parallel`, an `each`, a `repeat` or a `call`: a step with no task of its own. */
  readonly kind: "process" | "workflow" | "task" | "block";
  /** Null within a router, whose case is that of the last post. */
  readonly caseType: string | null;
  /** The process, workflow or router. */
  readonly definition: string;
  readonly step?: string;
  /** A `Text` for each `each` and `repeat` around the step, outermost first, or null for any. */
  readonly keys: readonly (Expression | null)[];
}

export interface Claim {
  readonly text: string;
  readonly condition: Expression;
  /** What it compares, to be shown if it does not hold. */
  readonly operands: readonly { readonly text: string; readonly value: Expression }[];
}

/** `photo("door")` is the evidence `photo:door`. */
export const PHOTO_PREFIX = "photo:";
