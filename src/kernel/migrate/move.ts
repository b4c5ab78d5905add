import { isReadable } from "../../ir/mismatch.js";
import type { EvaluationError } from "../../rules/evaluation-error.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import type { Migrate } from "../commands.js";
import type { WorkflowPlan } from "../paths/plan.js";
import type { LinkedRelease, MigrationNote } from "../outcome.js";
import type { Setting } from "../paths/step-kind.js";
import type { Id } from "../rows.js";
import type { Timer } from "../state/timers.js";
import type { Transition } from "../transition/transition.js";
import type { Renamer } from "./names.js";

/** Notes, each once, however many branches give rise to it. */
export class Notes {
  readonly #notes = new Map<string, MigrationNote>();
  /** Counts repeats too: two instances of a workflow may be blocked in the same words. */
  added = 0;

  add(code: string, step: string | null, message: string): void {
    this.added++;
    this.#notes.set(`${code} ${step} ${message}`, { code, step, message });
  }

  list(): MigrationNote[] {
    return [...this.#notes.values()];
  }
}

/** One instance on its way from one release to another. */
export interface Move {
  readonly t: Transition;
  readonly command: Migrate;
  readonly from: LinkedRelease;
  readonly to: LinkedRelease;
  readonly renameTop: Renamer;
  readonly blockers: Notes;
  readonly effects: Notes;
}

/** One of its workflow instances. */
export interface WorkflowMove extends Move {
  readonly oldPlan: WorkflowPlan;
  readonly newPlan: WorkflowPlan;
  readonly rename: Renamer;
  /** By each path that has not ended: what the old version gives it. */
  readonly readings: Map<Id, Reopening>;
}

/** A fact that had a value when the step opened may have none now. */
export type Reckoned<Result> = Result | EvaluationError;

/**
 * What a path's open steps would be given if they opened again, at the time that they did. Steps
 * and arguments go by their new names.
 */
export interface Reopening {
  readonly timers: readonly Reckoned<Timer>[];
  /** By step. */
  readonly settings: ReadonlyMap<string | undefined, ReadonlyMap<string, Reckoned<Setting>>>;
  readonly arguments: ReadonlyMap<string | undefined, Reckoned<Value>>;
}

export function block(move: WorkflowMove, code: string, name: string, message: string): void {
  const step = `${move.newPlan.workflow.name}.${name}`;
  move.blockers.add(code, step, `${step}: ${message}`);
}

export function tell(move: WorkflowMove, code: string, name: string, message: string): void {
  const step = `${move.newPlan.workflow.name}.${name}`;
  move.effects.add(code, step, `${step}: ${message}`);
}

const knownFits = new WeakMap<Type, WeakMap<Type, boolean>>();

/** Whether every value of the old type is one of the new. A type object belongs to one release. */
export function alwaysFits(
  from: LinkedRelease,
  written: Type,
  to: LinkedRelease,
  read: Type,
): boolean {
  let known = knownFits.get(written);
  if (!known) knownFits.set(written, (known = new WeakMap()));
  let fits = known.get(read);
  if (fits === undefined) {
    fits = isReadable(
      { program: from.program, type: written },
      { program: to.program, type: read },
    );
    known.set(read, fits);
  }
  return fits;
}

/** A value in its new type, or why it does not fit. Null stays null: a step may have had no result. */
export function refit(
  { t, from, to }: Move,
  value: Value,
  written: Type | undefined,
  read: Type,
): Value | Refusal {
  if (value === null) return null;
  if (written && alwaysFits(from, written, to, read)) return to.linked.conform(read, value);
  try {
    return to.linked.decodeStored(read, to.linked.conform(read, value), t.now);
  } catch (error) {
    if (error instanceof Refusal) return error;
    throw error;
  }
}
