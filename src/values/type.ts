import type { Value } from "./value.js";

export type ScalarKind =
  "Text" | "Code" | "Int" | "Decimal" | "Bool" | "Date" | "Instant" | "Duration" | "Evidence";

export type Type =
  | { readonly kind: ScalarKind }
  | { readonly kind: "list"; readonly item: Type }
  | { readonly kind: "optional"; readonly inner: Type }
  | { readonly kind: "enum"; readonly name: string }
  /** A declared `type` or `message`, or the facts of a `case`. */
  | { readonly kind: "record"; readonly name: string }
  /** A record with no name: a literal, a list of parameters, an outcome. */
  | { readonly kind: "struct"; readonly fields: readonly Field[] }
  /** Has no value. `null` is an optional never, and `[]` a list of never. */
  | { readonly kind: "never" };

/** A field or a parameter. */
export interface Field {
  readonly name: string;
  readonly type: Type;
  /** A constant, worked out by the compiler. */
  readonly default?: Value;
}
