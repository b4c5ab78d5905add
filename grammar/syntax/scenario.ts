import type { Call, Expression } from "./expression.js";
import type { Documented, Name, Spanned } from "./span.js";

export interface Scenario extends Documented {
  readonly kind: "scenario";
  /** A text literal. */
  readonly title: Expression;
  readonly lines: readonly ScenarioLine[];
}

export type ScenarioLine = Spanned & ScenarioAction;

export type ScenarioAction =
  | {
      readonly kind: "stub";
      readonly skill: Name;
      readonly waits: boolean;
      readonly takes: Expression | undefined;
      readonly result: Expression | undefined;
      readonly fails: { readonly why: Expression; readonly times?: Expression } | undefined;
    }
  | {
      readonly kind: "publish";
      readonly call: Call;
      readonly id: Expression | undefined;
      readonly thread: Expression | undefined;
      readonly for: Subject | undefined;
    }
  | { readonly kind: "post" | "use"; readonly call: Call }
  | { readonly kind: "load"; readonly table: Name; readonly rows: Expression }
  | { readonly kind: "advance"; readonly by: Expression }
  | { readonly kind: "advance to"; readonly to: Expression }
  | {
      readonly kind: "fail" | "cancel";
      readonly step: Subject;
      readonly why: Expression;
      readonly code: Expression | undefined;
    }
  | {
      readonly kind: "approve" | "reject" | "correct" | "finish" | "retry";
      readonly step: Subject;
      /** The reason of `reject`, or what follows `with`. */
      readonly value: Expression | undefined;
      readonly by: Expression | undefined;
    }
  | { readonly kind: "deliver"; readonly step: Subject; readonly state: Name }
  | { readonly kind: "refused"; readonly code: Name; readonly line: ScenarioLine }
  | { readonly kind: "expect state"; readonly subject: Subject; readonly state: Name }
  | { readonly kind: "expect"; readonly condition: Expression };

/** A process, a workflow or a step: `name`, `WORKFLOW.call.name`, `name["key"]["inner key"]`. */
export interface Subject extends Spanned {
  /** The names before the last dot. */
  readonly qualifiers: readonly Name[];
  readonly name: Name;
  readonly keys: readonly Expression[];
}
