import type { Call, Expression } from "./expression.js";
import type { Documented, Name, Span, Spanned } from "./span.js";

/** Workflows, flows, rules and routers share one grammar: the compiler says what may stand where. */
export type Statement = Step | (Spanned & Action);

export interface Block extends Spanned {
  readonly statements: readonly Statement[];
}

type Action =
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly whenTrue: Block;
      /** `else if` is a block that starts where its one statement does. */
      readonly whenFalse: Block | undefined;
    }
  | { readonly kind: "let"; readonly name: Name; readonly value: Expression }
  | {
      readonly kind: "set";
      readonly target: Expression;
      readonly operator: "=" | "+=";
      readonly value: Expression;
    }
  | { readonly kind: "for"; readonly item: Name; readonly list: Expression; readonly body: Block }
  | { readonly kind: "handoff" | "start" | "publish"; readonly call: Call }
  | { readonly kind: "complete"; readonly call: Call | undefined }
  /** After `cancel` comes a reason, or a workflow's name. */
  | { readonly kind: "fail" | "alert" | "cancel" | "ignore" | "yield"; readonly value: Expression }
  | { readonly kind: "return"; readonly value: Expression | undefined }
  | { readonly kind: "compensate" };

export type StatementOf<Kind extends Statement["kind"]> = Statement & { readonly kind: Kind };

export type Step = Documented & {
  readonly name: Name;
  readonly clauses: readonly Clause[];
} & StepAction;

export type StepAction =
  | { readonly kind: "task" | "send"; readonly call: Call }
  | { readonly kind: "call"; readonly call: Call }
  | { readonly kind: "wait"; readonly message: Name }
  /** `equals` is there if `=` was written in place of `until`. */
  | { readonly kind: "wait until"; readonly condition: Expression; readonly equals?: Span }
  | { readonly kind: "review"; readonly value: Expression }
  | ({ readonly kind: "sleep" } & Moment)
  | { readonly kind: "parallel"; readonly join: Join; readonly branches: readonly Branch[] }
  | {
      readonly kind: "each";
      readonly item: Name;
      readonly list: Expression;
      readonly key: Expression | undefined;
      readonly follow: Span | undefined;
      readonly join: Join;
      readonly body: Block;
    }
  | {
      readonly kind: "repeat";
      readonly rounds: Expression;
      readonly body: Block;
      readonly until: Expression;
      readonly otherwise: Block | undefined;
    };

/** The time of a timer or a `sleep`. */
export interface Moment {
  readonly at: Expression;
  /** The name after `of`. */
  readonly calendar: Name | undefined;
}

export interface Join extends Spanned {
  /** An expression is a quorum. */
  readonly policy: "all" | "any" | Expression;
  readonly keep: boolean;
  readonly limit: Expression | undefined;
}

export interface Branch extends Documented {
  readonly name: Name;
  readonly needs: readonly Name[];
  readonly when: Expression | undefined;
  readonly body: Block;
}

export type FailurePolicy = "hold" | "review" | "compensate" | "fail";

export type ValueWord =
  | ("where" | "thread" | "idempotency" | "evidence" | "to" | "priority" | "assign")
  | ("attempts" | "backoff" | "max" | "timeout" | "concurrency" | "instructions")
  | ("owner" | "context" | "title" | "album");

/** A clause of a step or of a definition. Its `kind` is the words that begin it. */
export type Clause = Spanned &
  (
    | { readonly kind: ValueWord; readonly value: Expression }
    | { readonly kind: "executor" | "handler" | "model"; readonly name: Name }
    | { readonly kind: "await" | "unrepeatable" | "fresh" | "evidence required" }
    | { readonly kind: "reads" | "writes"; readonly names: readonly Name[] | "*" }
    | {
        readonly kind:
          | "tools"
          | "tables"
          | "evaluates"
          | "channels"
          | "publishes"
          | "begins"
          | "supervises"
          | "alerts to"
          | "by other than";
        readonly names: readonly Name[];
      }
    | { readonly kind: "scope"; readonly caseType: Name; readonly fact: Name }
    | { readonly kind: "budget"; readonly amounts: readonly Amount[] }
    | {
        readonly kind: "ensure";
        readonly condition: Expression;
        readonly about: Expression | undefined;
        readonly message: Expression;
      }
    | { readonly kind: "undo"; readonly call: Call }
    | { readonly kind: "attach"; readonly message: Name; readonly clauses: readonly Clause[] }
    | ({ readonly kind: "after" | "remind" | "remind every"; readonly body: Block } & Moment)
    | ({ readonly kind: "due" } & Moment)
    | {
        readonly kind: "rate";
        readonly count: Expression;
        readonly period: Expression;
        readonly shared: Name | undefined;
      }
    | { readonly kind: "on reject"; readonly body: Block }
    | { readonly kind: "on failure"; readonly response: FailurePolicy | Block }
  );

export type ClauseOf<Kind extends Clause["kind"]> = Clause & { readonly kind: Kind };

export interface Amount extends Spanned {
  readonly unit: "calls" | "tokens";
  readonly value: Expression;
}
