import { validateResult } from "../kernel/tasks/result.js";
import { Refusal } from "../values/refusal.js";
import type { Fields, Value } from "../values/value.js";
import { AttemptError } from "./failure.js";
import { jsonForm } from "./json-form.js";
import type { AttemptRun } from "./run.js";

export type CheckedResult = { readonly result: Value } | { readonly fault: string };

/**
 * The kernel has the last word on a result. It is checked here as well because a hybrid skill and a
 * model go on from a fault, and because only the attempt knows what evidence it was given.
 * The kernel runs the `ensure` rules again, but need not decode it again.
 */
export function checkResult(run: AttemptRun, returned: unknown): CheckedResult {
  const { linked } = run.location;
  const { skill, task } = run.attempt;
  try {
    const raw = skill.result ? jsonForm(returned, linked.limits) : null;
    const result = validateResult(
      linked,
      skill,
      task.input as Fields,
      { result: raw },
      run.host.now(),
    );
    if (skill.result) {
      for (const id of linked.evidenceIn(skill.result, result)) run.evidence.require(id);
    }
    return { result };
  } catch (error) {
    if (error instanceof Refusal) return { fault: error.message };
    throw error;
  }
}

export function invalidResult(fault: string): AttemptError {
  return new AttemptError("INVALID_RESULT", `the result is not valid: ${fault}`, true);
}
