import type { Type } from "../values/type.js";
import type { Expression, RecordExpression } from "./expression.js";

/** The body of a workflow, a flow, a rule or a router is a tree of these. */
export type Node = DoNode | FanNode | LoopNode | IfNode | LetNode | EffectNode | ExitNode;
export type Block = readonly Node[];

/** A node with a name, which is unique in its workflow and is also the name of its result. */
export type StepNode = DoNode | FanNode | LoopNode;

export type FailurePolicy = "hold" | "review" | "compensate" | "fail";

export interface TimerClause {
  readonly kind: "after" | "remind" | "every" | "due";
  readonly at: Moment;
  /** That of a `due` is empty. */
  readonly body: Block;
}

/** A `Duration` from the step's start, or an `Instant`. */
export interface Moment {
  readonly kind: "Duration" | "Instant";
  readonly value: Expression;
  /** Its type is optional, so null is no error: the timer is then not armed. */
  readonly optional?: true;
  /** The duration counts only while this calendar is open. */
  readonly calendar?: string;
}

interface Guarded {
  readonly name: string;
  /** The type of its result where it succeeded. */
  readonly type: Type;
  /** In written order. */
  readonly timers: readonly TimerClause[];
  /** Only the step's own clause: without one, the workflow's policy applies. */
  readonly onFailure?: FailurePolicy | Block;
  /** The facts that its times, priority, `until`, followed list or arguments read. With none they are fixed. */
  readonly follows?: readonly string[];
}

export interface DoNode extends Guarded {
  readonly node: "do";
  readonly action: TaskAction | WaitAction | UntilAction | ReviewAction | SendAction | SleepAction;
  readonly undo?: SkillCall;
  readonly attach: readonly Listener[];
  /** An `Int`. */
  readonly priority?: Expression;
  /** A `Text?`. */
  readonly assign?: Expression;
}

export interface SkillCall {
  readonly skill: string;
  readonly input: RecordExpression;
}

/** Its result is the skill's, or `true` if the skill has none. */
export interface TaskAction extends SkillCall {
  readonly kind: "task";
  /** Each part that is given replaces the skill's. */
  readonly retry: Partial<Retry>;
  readonly timeoutMs?: number;
  /** A `Text`. */
  readonly idempotency?: Expression;
}

export interface Retry {
  readonly attempts: number;
  readonly backoffMs: number;
  readonly maxBackoffMs: number;
}

export interface Listener {
  readonly message: string;
  /** The message is the name `it`. */
  readonly where?: Expression;
  readonly thread?: Expression;
}

/** Its result is the message. */
export interface WaitAction extends Listener {
  readonly kind: "wait";
  /**
   * How many of the `each` branches and `repeat` rounds around it, outermost first, its token
   * depends on: all of them, or only those that are also around every `token(name)`.
   */
  readonly tokenDepth: number;
}

/** `wait … until`. Its result is the `Instant` at which the condition came to hold. */
export interface UntilAction {
  readonly kind: "until";
  readonly condition: Expression;
}

/** Its result is the candidate or the correction. */
export interface ReviewAction {
  readonly kind: "review";
  readonly candidate: Expression;
  /** A list of `Evidence`. */
  readonly evidence?: Expression;
  /** Reviews or human tasks, whose actors may not decide this one. */
  readonly otherThan: readonly string[];
  /** The value under review is the name `it`. */
  readonly ensure: readonly Ensure[];
  readonly onReject?: Block;
}

export interface Ensure {
  /** Reads the one field that a refusal names. Without it, those that the condition reads. */
  readonly about?: Expression;
  readonly condition: Expression;
  /** A `Text`. */
  readonly message: Expression;
}

/** Its result is `{ id: Text, receipt: Text? }`. */
export interface SendAction {
  readonly kind: "send";
  readonly channel: string;
  readonly payload: RecordExpression;
  readonly to?: Expression;
  readonly await: boolean;
  readonly idempotency?: Expression;
}

/** Its result is the `Instant` at which it ended. */
export interface SleepAction {
  readonly kind: "sleep";
  readonly until: Moment;
}

export interface FanNode extends Guarded {
  readonly node: "fan";
  /** `quorum` is an `Int`. */
  readonly join: "all" | "any" | { readonly quorum: Expression };
  readonly keep: boolean;
  /** An `Int`. */
  readonly limit?: Expression;
  readonly over: Branches | Items | FlowCall;
}

/** `parallel`. Its result is the names of the branches that counted, as a `[Text]`. */
export interface Branches {
  readonly kind: "branches";
  readonly branches: readonly Branch[];
}

export interface Branch {
  readonly name: string;
  readonly needs: readonly string[];
  readonly when?: Expression;
  readonly body: Block;
}

/** `each`. Its result is the yields. */
export interface Items {
  readonly kind: "items";
  readonly item: string;
  readonly itemType: Type;
  readonly list: Expression;
  /** A `Text`, with the item in scope. */
  readonly key?: Expression;
  /** Branches start and are cancelled as keys join and leave the list. */
  readonly follow?: true;
  readonly body: Block;
}

export type CallNode = FanNode & { readonly over: FlowCall };

/** `call`. Its result is what its body returns. */
export interface FlowCall {
  readonly kind: "call";
  readonly flow: string;
  /** One for each parameter. */
  readonly arguments: readonly FlowArgument[];
  /** A copy of the flow's, in which each name of a step or a value begins with that of the call. */
  readonly body: Block;
}

export interface FlowArgument {
  /** Its parameter's, as the call's body reads it. */
  readonly name: string;
  readonly type: Type;
  readonly value: Expression;
  /** The facts that it reads. */
  readonly follows?: readonly string[];
}

/** `repeat`. Its result is the number of rounds that ran, an `Int`. */
export interface LoopNode {
  readonly node: "loop";
  readonly name: string;
  /** An `Int`. */
  readonly rounds: Expression;
  readonly body: Block;
  readonly until: Expression;
  readonly otherwise: Block;
}

export interface IfNode {
  readonly node: "if";
  readonly condition: Expression;
  readonly whenTrue: Block;
  readonly whenFalse: Block;
}

export interface LetNode {
  readonly node: "let";
  readonly name: string;
  readonly type: Type;
  readonly value: Expression;
}

export type EffectNode = { readonly node: "effect" } &
  /** `+=` has been written out, so `value` is the whole new fact. */
  (
    | { readonly kind: "set"; readonly fact: string; readonly value: Expression }
    | { readonly kind: "alert"; readonly text: Expression }
    | { readonly kind: "handoff"; readonly outcome: string; readonly output: RecordExpression }
    | { readonly kind: "compensate" }
    | { readonly kind: "start"; readonly workflow: string; readonly input: RecordExpression }
    | { readonly kind: "cancel"; readonly workflow: string }
    | { readonly kind: "publish"; readonly message: string; readonly payload: RecordExpression }
    | { readonly kind: "ignore"; readonly why: Expression }
    /** In a rule or a router, where nothing waits, so it needs no branches. */
    | {
        readonly kind: "for";
        readonly item: string;
        readonly list: Expression;
        readonly body: Block;
      }
  );

export type ExitNode = { readonly node: "exit" } & (
  | { readonly kind: "complete"; readonly outcome: string; readonly output: RecordExpression }
  /** A rule's `complete`. */
  | { readonly kind: "finish" }
  /** `cancel` is a rule's `cancel "why"`. */
  | { readonly kind: "fail" | "cancel"; readonly why: Expression }
  | { readonly kind: "yield" | "return"; readonly value: Expression }
);
