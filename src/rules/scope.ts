import type { Query } from "../ir/expression.js";
import type { Value } from "../values/value.js";

/** What an expression can see. */
export interface Scope {
  /** Milliseconds since the epoch. */
  readonly now: number;
  /** Null if the name has no value here. */
  name(name: string): Value;
  fact(name: string): Value;
  query(ask: Query["ask"]): Value;
  /** Told of each decision that is evaluated, with the rows that fired, from 1. */
  decided(decision: string, rows: readonly number[]): void;
}

/** For what sees only its own names and the time: a function, a decision, a type's `ensure`. */
export function pureScope(now: number, name: Scope["name"] = () => null): Scope {
  return { now, name, fact: () => null, query: () => null, decided: () => {} };
}
