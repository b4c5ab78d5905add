import type { Expression, Query } from "../../ir/expression.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { Scope } from "../../rules/scope.js";
import type { TableVersion } from "../../rules/tables/table-version.js";
import { fieldOf } from "../../values/fields.js";
import { loaded } from "../../values/left-out.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { Attribution } from "../rows.js";
import { mostCaseBytes } from "../state/row-size.js";
import { factsAs } from "./conformed-facts.js";
import type { Transition } from "./transition.js";

/** What a workflow or a process adds to the facts and the clock. */
export interface Surroundings {
  name(name: string): Value;
  query(ask: Query["ask"]): Value;
}

/** Where a case's expressions are evaluated. Each decision and look-up is audited. */
export class CaseScope implements Scope {
  now: number;
  readonly release: LinkedRelease;
  readonly source: Attribution;
  readonly #t: Transition;
  readonly #around: Surroundings;
  readonly #bytesAtStart: number;
  #names: Map<string, Value> | undefined;

  constructor(t: Transition, release: LinkedRelease, source: Attribution, around: Surroundings) {
    this.now = t.now;
    this.release = release;
    this.source = source;
    this.#t = t;
    this.#around = around;
    this.#bytesAtStart = t.bytes;
  }

  evaluate<Result extends Value = Value>(expression: Expression): Result {
    return this.release.linked.evaluate(expression, this) as Result;
  }

  /** Evaluates as if the clock stood at another time. */
  asOf(time: number): this {
    this.now = time;
    return this;
  }

  /** Gives a name a value for as long as this scope lasts. */
  bind(name: string, value: Value): this {
    (this.#names ??= new Map()).set(name, value);
    return this;
  }

  name(name: string): Value {
    const bound = this.#names?.get(name);
    return loaded(bound === undefined ? this.#around.name(name) : bound);
  }

  fact(name: string): Value {
    return fieldOf(factsAs(this.release, this.#t.state.case), name);
  }

  query(ask: Query["ask"]): Value {
    return this.#around.query(ask);
  }

  decided(decision: string, rows: readonly number[]): void {
    this.#t.emit("DECISION_EVALUATED", this.source, { decision, rows });
    this.requireRoom();
  }

  table(name: string): TableVersion | undefined {
    return this.#t.readTable(name);
  }

  lookedUp(table: string, version: number, row: number | null): void {
    this.#t.emit("TABLE_READ", this.source, { table, version, row });
    this.requireRoom();
  }

  /** For a loop: throws once too much has been written since this scope began. */
  requireRoom(): void {
    const { bytes, limits } = this.#t;
    if (bytes - this.#bytesAtStart <= mostCaseBytes(limits) + limits.factsBytes) return;
    const limit = `${limitName("caseBytes")} is ${limits.caseBytes}`;
    throw new EvaluationError(`it writes more at once than a case may hold (${limit})`);
  }
}

/**
 * Runs what a program says to do. If it cannot be evaluated, or would store a value that is not
 * valid, nothing of it is left and the reason is given back.
 */
export function tryOrUndo(t: Transition, run: () => void): string | undefined {
  const mark = t.mark();
  try {
    run();
    return undefined;
  } catch (error) {
    if (!(error instanceof EvaluationError || error instanceof Refusal)) throw error;
    t.rollBack(mark);
    return error.message;
  }
}

/** Works a value out and leaves nothing in the audit. Gives the error where there is no value. */
export function withoutTrace<Result>(t: Transition, work: () => Result): Result | EvaluationError {
  const mark = t.mark();
  let result: Result | undefined;
  const problem = tryOrUndo(t, () => (result = work()));
  t.rollBack(mark);
  return problem === undefined ? result! : new EvaluationError(problem);
}
