import type { Value } from "../values/value.js";
import type { Meter } from "./meter.js";
import type { Scope } from "./scope.js";

/** One evaluation of an expression, or one call within it. */
export interface Frame {
  readonly scope: Scope;
  readonly meter: Meter;
  /** The arguments of the call, and then the parameters of the lambdas that are running. */
  readonly locals: Value[];
}

export type Closure = (frame: Frame) => Value;

export interface Compiled {
  readonly run: Closure;
  /** The steps that one run takes, besides those that its loops and calls pay for themselves. */
  readonly steps: number;
}
