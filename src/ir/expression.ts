import type { ScalarKind, Type } from "../values/type.js";
import type { Value } from "../values/value.js";

/**
 * A checked expression. The compiler has made every conversion explicit and filled in what was left
 * out, so the operands of an operator have exactly the types that it names. It holds no positions:
 * layout must not change a definition's version.
 */
export type Expression =
  /** `constant` names the `const` that the value was copied from. */
  | { readonly op: "literal"; readonly value: Value; readonly constant?: string }
  /**
   * A parameter, `let`, step result, item, lambda parameter, `it` or `result`. A name that would
   * hide another has been renamed. `actor(r)`, `reason(r)`, and `error` and `errorCode` in the
   * `on failure` block of step `r` are the names `r.actor`, `r.reason`, `r.error`, `r.errorCode`.
   * A name that has no value on this path is null.
   * `follows` are the facts on which it depends, if it is a parameter of a flow.
   */
  | { readonly op: "name"; readonly name: string; readonly follows?: readonly string[] }
  /** `case.name` */
  | { readonly op: "fact"; readonly name: string }
  | { readonly op: "now" }
  /** `.` and `?.` alike: the field of null is null. So is an index into null. */
  | { readonly op: "field"; readonly of: Expression; readonly name: string }
  | { readonly op: "index"; readonly of: Expression; readonly index: Expression }
  | { readonly op: "list"; readonly items: readonly Expression[] }
  | RecordExpression
  /** The record `of`, with these fields replaced. */
  | { readonly op: "spread"; readonly of: Expression; readonly fields: RecordExpression["fields"] }
  /** Interpolation. Each part is a `Text`: the others are wrapped in the builtin `text`. */
  | { readonly op: "template"; readonly parts: readonly Expression[] }
  | {
      readonly op: "if";
      readonly condition: Expression;
      readonly whenTrue: Expression;
      readonly whenFalse: Expression;
    }
  | { readonly op: "not"; readonly of: Expression }
  | { readonly op: "negate"; readonly of: Expression; readonly kind: ScalarKind }
  /** `!=` is `not` around `equal`. */
  | {
      readonly op: "and" | "or" | "coalesce" | "equal" | "in" | "concat";
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly op: "compare";
      readonly operator: "<" | "<=" | ">" | ">=";
      readonly kind: ScalarKind;
      readonly left: Expression;
      readonly right: Expression;
    }
  /** An `Int` beside a `Decimal`, or on either side of `/`, has been converted. */
  | {
      readonly op: "arithmetic";
      readonly operator: "+" | "-" | "*" | "/" | "%";
      readonly kinds: readonly [ScalarKind, ScalarKind];
      /** `Instant? ± Duration`, which is null where the instant is. */
      readonly optional?: true;
      readonly left: Expression;
      readonly right: Expression;
    }
  /**
   * Changes a value's form at any depth: `Int` to `Decimal`, `Text` to `Code`, a record to another
   * whose missing fields take their defaults. Null stays null.
   */
  | { readonly op: "convert"; readonly of: Expression; readonly from: Type; readonly to: Type }
  | BuiltinCall
  /** A `function` or a `decision`, with an argument for every parameter, in their order. */
  | { readonly op: "call"; readonly name: string; readonly args: readonly Expression[] }
  /** A table's row or null, by the values of its key and then one for each range. */
  | { readonly op: "lookUp"; readonly name: string; readonly args: readonly Expression[] }
  | Query;

/** Has every field of its type. Also the arguments of a skill, channel, workflow or outcome. */
export interface RecordExpression {
  readonly op: "record";
  readonly fields: readonly { readonly name: string; readonly value: Expression }[];
}

export interface BuiltinCall {
  readonly op: "builtin";
  readonly name: BuiltinName;
  /** All but the lambda and the calendar. `round` always has both of its arguments. */
  readonly args: readonly Expression[];
  readonly lambda?: { readonly parameter: string; readonly body: Expression };
  readonly calendar?: string;
  /** For `sum`, `min`, `max` and `sort`, what is added or compared; else the first argument's. */
  readonly type: Type;
}

export type BuiltinName =
  | ("count" | "any" | "all" | "filter" | "map" | "find" | "distinct" | "sum" | "min" | "max")
  | ("sort" | "reverse" | "flatten" | "join" | "split" | "replace" | "substring" | "length")
  | ("addDays" | "addMonths" | "daysBetween" | "weekday" | "year" | "month" | "day")
  | ("formatDate" | "formatInstant" | "formatNumber" | "formatMoney")
  | ("range" | "round" | "floor" | "ceil" | "abs")
  | ("lower" | "upper" | "trim" | "contains" | "startsWith" | "matches" | "extract")
  | ("addWorkingTime" | "workingTime" | "addWorkingDays" | "workingDays" | "isOpen")
  | ("text" | "code" | "int" | "decimal" | "date" | "instant" | "isContainerNo");

/** What only the place of evaluation knows. */
export interface Query {
  readonly op: "query";
  readonly ask:
    | { readonly for: "token"; readonly step: string }
    /** `reached` is `times` above zero. The outcome may be `failed` or `cancelled`. */
    | { readonly for: "times"; readonly workflow: string; readonly outcome: string }
    | { readonly for: "running"; readonly workflow: string }
    /** `process.startedAt` */
    | { readonly for: "startedAt" }
    /** The rest are for scenarios. `dispatch` gives `{ kind, reason }`. */
    | { readonly for: "runs" | "calls"; readonly skill: string }
    | { readonly for: "sent"; readonly channel: string }
    | { readonly for: "alerts" | "dispatch" };
}
