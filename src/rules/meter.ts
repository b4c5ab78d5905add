import { limitName, type Limits } from "../values/limits.js";
import { sizeOf } from "../values/size-of.js";
import type { Value } from "../values/value.js";
import { EvaluationError } from "./evaluation-error.js";

const BYTES_PER_STEP = 16;

/**
 * Bounds one evaluation. It counts work rather than time, and never what a cache saved, so an
 * expression passes or fails alike on every machine.
 */
export class Meter {
  readonly #limits: Limits;
  #steps = 0;
  #read: WeakSet<object> | undefined;

  constructor(limits: Limits) {
    this.#limits = limits;
  }

  get steps(): number {
    return this.#steps;
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps <= this.#limits.evaluationSteps) return;
    throw new EvaluationError(
      `the expression takes more than the limit of ${this.#limits.evaluationSteps} steps ` +
        `(${limitName("evaluationSteps")})`,
    );
  }

  /** Pays for going through the whole of a value. */
  read<Read extends Value>(value: Read): Read {
    this.spend(sizeOf(value) / BYTES_PER_STEP);
    return value;
  }

  /** Pays for indexing or converting a list, which one evaluation need only do once. */
  readOnce(list: readonly Value[]): void {
    this.#read ??= new WeakSet();
    if (this.#read.has(list)) return;
    this.#read.add(list);
    this.spend(4 * list.length);
    this.read(list);
  }

  /** Parts are shared, so a value can be cheap to make and yet too large ever to store. */
  made<Made extends Value>(value: Made): Made {
    this.willMake(sizeOf(value));
    return value;
  }

  /** For a value that could be too large to make at all. */
  willMake(bytes: number): void {
    if (bytes <= this.#limits.evaluationBytes) return;
    throw new EvaluationError(
      `the expression makes a value larger than the limit of ${this.#limits.evaluationBytes} ` +
        `bytes (${limitName("evaluationBytes")})`,
    );
  }
}
