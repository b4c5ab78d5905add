import { isList } from "../values/fields.js";
import { limitName, type Limits } from "../values/limits.js";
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
    if (sizeOf(value) <= this.#limits.evaluationBytes) return value;
    throw new EvaluationError(
      `the expression makes a value larger than the limit of ${this.#limits.evaluationBytes} ` +
        `bytes (${limitName("evaluationBytes")})`,
    );
  }
}

/** Values never change. Small ones are quicker to measure again than to remember. */
const sizes = new WeakMap<object, number>();
const REMEMBERED_BYTES = 256;

/** Roughly the length of its JSON. */
function sizeOf(value: Value): number {
  if (typeof value === "string") return value.length + 3;
  if (typeof value !== "object" || value === null) return 8;
  const known = sizes.get(value);
  if (known !== undefined) return known;
  let size = 8;
  if (isList(value)) {
    for (const item of value) size += sizeOf(item);
  } else {
    for (const name in value) size += name.length + 3 + sizeOf(value[name] ?? null);
  }
  if (size >= REMEMBERED_BYTES) sizes.set(value, size);
  return size;
}
