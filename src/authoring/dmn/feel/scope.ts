import type { FeelType } from "../shape.js";
import type { Term } from "../term.js";
import type { Feel } from "./syntax.js";

/** A value that is yet to be translated. `hint` is the type of an input that has none yet. */
export type Argument = (hint?: FeelType) => Term;

/** A business knowledge model, as its callers see it. */
export interface Callable {
  readonly parameters: readonly string[];
  call(args: readonly (Argument | undefined)[]): Term;
}

/** What the names in an expression mean. In a cell, `?` is the name of the input. */
export interface FeelScope {
  /** Throws if there is no such value. */
  readonly value: (name: string) => Term;
  readonly callable: (name: string) => Callable | undefined;
  /** A name for an item of a list that hides no other name. */
  readonly freshName: (wanted: string) => string;
  /** The paths that a test has shown not to be null. */
  readonly present?: ReadonlySet<string>;
}

export type Translate = (node: Feel, hint?: FeelType) => Term;

export function withValue(scope: FeelScope, name: string, term: Term): FeelScope {
  return { ...scope, value: (asked) => (asked === name ? term : scope.value(asked)) };
}
