import type { CalendarClause } from "./calendar.js";
import type { Call, Comparison, Expression, Field, TypeReference } from "./expression.js";
import type { Scenario } from "./scenario.js";
import type { Documented, Name, Span, Spanned } from "./span.js";
import type { Block, Clause, FailurePolicy } from "./statement.js";

export type Definition = Documented & { readonly name: Name } & DefinitionBody;
export type DefinitionOf<Kind extends Definition["kind"]> = Definition & { readonly kind: Kind };

/** What stands at the top of a file. */
export type Declaration = Definition | Scenario;

export type DefinitionBody =
  | { readonly kind: "enum"; readonly members: readonly Member[] }
  | ({ readonly kind: "type" } & Shape)
  | ({ readonly kind: "case"; readonly key: readonly Name[] } & Shape)
  | ({
      readonly kind: "message";
      readonly caseType: Name;
      readonly every: Span | undefined;
      /** The index by which it finds its case. */
      readonly by: Name | undefined;
      readonly keep: Expression | undefined;
      readonly broadcast: boolean;
    } & Shape)
  | ({
      readonly kind: "table";
      readonly key: readonly Name[];
      readonly ranges: readonly TableRange[];
      /** A text literal. */
      readonly sample: Expression | undefined;
    } & Shape)
  | { readonly kind: "const"; readonly result: TypeReference; readonly body: Expression }
  | {
      readonly kind: "function";
      readonly parameters: readonly Field[];
      readonly result: TypeReference;
      readonly body: Expression;
    }
  | {
      readonly kind: "decision";
      readonly parameters: readonly Field[];
      readonly result: TypeReference;
      readonly policy: Spanned & { readonly text: HitPolicy };
      readonly rows: readonly Row[];
      readonly otherwise: (Spanned & { readonly result: Expression }) | undefined;
    }
  | {
      readonly kind: "calendar";
      readonly zone: Expression;
      readonly clauses: readonly CalendarClause[];
    }
  | {
      readonly kind: "schedule";
      /** Both are text literals. */
      readonly cron: Expression;
      readonly zone: Expression;
      readonly catchUp: boolean;
      readonly as: Name | undefined;
      readonly body: Block;
    }
  | { readonly kind: "role"; readonly clauses: readonly Clause[] }
  | {
      readonly kind: "tool";
      readonly parameters: readonly Field[];
      readonly result: TypeReference | undefined;
    }
  | {
      readonly kind: "channel";
      readonly parameters: readonly Field[];
      readonly clauses: readonly Clause[];
    }
  | {
      readonly kind: "skill";
      readonly parameters: readonly Field[];
      readonly result: TypeReference | undefined;
      readonly clauses: readonly Clause[];
    }
  | {
      readonly kind: "workflow";
      readonly parameters: readonly Field[];
      readonly caseType: Name;
      readonly owner: Name;
      readonly onFailure: Policy | undefined;
      readonly outcomes: readonly Outcome[];
      readonly body: Block;
    }
  | {
      readonly kind: "flow";
      readonly parameters: readonly Field[];
      readonly caseType: Name | undefined;
      readonly result: TypeReference | undefined;
      readonly body: Block;
    }
  | {
      readonly kind: "process";
      readonly caseType: Name;
      readonly onFailure: Policy | undefined;
      readonly rules: readonly Rule[];
    }
  | {
      readonly kind: "router";
      readonly channel: Name;
      readonly post: Name;
      readonly owner: Name;
      readonly rules: readonly Route[];
    };

export interface Index extends Member {
  readonly value: Expression;
}

export interface Shape {
  readonly indexes: readonly Index[];
  readonly fields: readonly Field[];
  /** Its `ensure` rules. */
  readonly clauses: readonly Clause[];
}

/** `[validFrom..validTo)` */
export interface TableRange extends Spanned {
  readonly from: { readonly field: Name; readonly included: boolean };
  readonly to: { readonly field: Name; readonly included: boolean };
}

export interface Member extends Documented {
  readonly name: Name;
}

export interface Outcome extends Member {
  readonly fields: readonly Field[];
}

export interface Policy extends Spanned {
  readonly text: FailurePolicy;
}

export type HitPolicy =
  | ("unique" | "any" | "first" | "priority" | "collect")
  | `collect ${"sum" | "min" | "max" | "count" | "priority"}`;

export interface Row extends Spanned {
  readonly cells: readonly Cell[];
  readonly result: Expression;
}

/** `*` has no tests. */
export interface Cell extends Spanned {
  readonly not: boolean;
  readonly tests: readonly CellTest[];
}

export type CellTest = Spanned &
  (
    | {
        readonly kind: "value";
        readonly operator: Comparison | undefined;
        readonly value: Expression;
      }
    | { readonly kind: "range"; readonly from: RangeEnd; readonly to: RangeEnd }
  );

export interface RangeEnd {
  readonly value: Expression;
  readonly included: boolean;
}

export interface Rule extends Documented {
  /** A `begin` rule has none. */
  readonly name: Name | undefined;
  readonly trigger: Trigger;
  readonly when: Expression | undefined;
  readonly body: Block;
}

export type Trigger =
  | {
      readonly kind: "on";
      /** A message, or else the workflow of the outcome. */
      readonly subject: Name;
      readonly outcome: Name | undefined;
      readonly as: Name | undefined;
    }
  | { readonly kind: "at"; readonly at: Expression }
  | { readonly kind: "when" };

/** A router's rule. */
export interface Route extends Member {
  readonly when: Expression | undefined;
  readonly ask: { readonly name: Name; readonly call: Call } | undefined;
  readonly body: Block;
}
