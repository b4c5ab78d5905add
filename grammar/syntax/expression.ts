import type { Documented, Name, Spanned } from "./span.js";

export type Expression = Spanned &
  (
    | { readonly kind: "integer" | "decimal"; readonly digits: string }
    | { readonly kind: "duration"; readonly milliseconds: number }
    | { readonly kind: "boolean"; readonly value: boolean }
    | { readonly kind: "null" }
    /** Escapes are resolved, and no two strings are adjacent. */
    | { readonly kind: "text"; readonly parts: readonly (string | Expression)[] }
    /** Also `case`, `process`, `now` and a bare enum member: only the compiler can tell. */
    | { readonly kind: "name"; readonly name: Name }
    | { readonly kind: "list"; readonly items: readonly Expression[] }
    | {
        readonly kind: "record";
        /** `...base`, which gives the fields that are not written. */
        readonly spread?: (Spanned & { readonly base: Expression }) | undefined;
        readonly fields: readonly Argument[];
      }
    | { readonly kind: "group"; readonly inner: Expression }
    | {
        readonly kind: "field";
        readonly of: Expression;
        readonly name: Name;
        /** Written `?.`. */
        readonly optional: boolean;
      }
    | { readonly kind: "index"; readonly of: Expression; readonly index: Expression }
    | ({ readonly kind: "call" } & Call)
    | { readonly kind: "lambda"; readonly parameter: Name; readonly body: Expression }
    | { readonly kind: "not" | "negate"; readonly of: Expression }
    | {
        readonly kind: "binary";
        readonly operator: BinaryOperator;
        readonly left: Expression;
        readonly right: Expression;
      }
    | {
        readonly kind: "if";
        readonly condition: Expression;
        readonly whenTrue: Expression;
        readonly whenFalse: Expression;
      }
  );

export type ExpressionOf<Kind extends Expression["kind"]> = Expression & { readonly kind: Kind };

export type Comparison = "==" | "!=" | "<" | "<=" | ">" | ">=";
export type Arithmetic = "+" | "-" | "*" | "/" | "%";
export type BinaryOperator = "or" | "and" | "in" | "??" | Comparison | Arithmetic;

/** Of a function, or of anything else that takes arguments: a skill, a channel, an outcome. */
export interface Call extends Spanned {
  readonly name: Name;
  readonly args: readonly Argument[];
}

export interface Argument extends Spanned {
  /** Absent if it is given by position. */
  readonly name: Name | undefined;
  readonly value: Expression;
}

export type TypeReference = Spanned &
  (
    | { readonly kind: "named"; readonly name: Name }
    | { readonly kind: "list"; readonly item: TypeReference }
    | { readonly kind: "optional"; readonly inner: TypeReference }
  );

/** A field or a parameter. */
export interface Field extends Documented {
  readonly name: Name;
  readonly type: TypeReference;
  readonly default: Expression | undefined;
}
