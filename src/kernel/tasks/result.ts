import type { Skill } from "../../ir/definition.js";
import type { Expression } from "../../ir/expression.js";
import type { DoNode, Ensure } from "../../ir/node.js";
import { fieldsReadOf } from "../../ir/references.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { LinkedProgram } from "../../rules/linked-program.js";
import { pureScope } from "../../rules/scope.js";
import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Fields, Value } from "../../values/value.js";
import type { AttemptEnd } from "../commands.js";
import { planOf } from "../paths/plan.js";
import type { LinkedRelease } from "../outcome.js";
import type { TaskRow } from "../rows.js";

/** A result as a worker or a person gives it, with the evidence that they cite. */
export type Offered = Omit<Extract<AttemptEnd, { state: "SUCCEEDED" }>, "state">;

/** Decodes a skill's result and runs its `ensure` rules. Throws a `Refusal`. */
export function validateResult(
  linked: LinkedProgram,
  skill: Skill,
  input: Fields,
  offered: Offered,
  now: number,
): Value {
  const result = skill.result ? decodeOnce(linked, skill.result, offered, now) : null;
  if (skill.ensure.length === 0) return result;
  const scope = pureScope(now, (name) => (name === "result" ? result : fieldOf(input, name)));
  checkEnsures(skill.ensure, "result", (expression) => linked.evaluate(expression, scope));
  return result;
}

function decodeOnce(linked: LinkedProgram, type: Type, offered: Offered, now: number): Value {
  if (offered.decodedAs !== type) return linked.decode(type, offered.result, now);
  linked.validate(type, offered.result as Value, now);
  return offered.result as Value;
}

/** `subject` is the name by which the rules know the value that is checked. */
export function checkEnsures(
  rules: readonly Ensure[],
  subject: string,
  evaluate: (expression: Expression) => Value,
): void {
  try {
    const broken = rules.find(({ condition }) => !evaluate(condition));
    if (!broken) return;
    const fields = fieldsReadOf(subject, broken.about ?? broken.condition);
    throw new Refusal("BAD_USER_INPUT", evaluate(broken.message) as string, undefined, fields);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    throw new Refusal("BAD_USER_INPUT", `An \`ensure\` cannot be evaluated: ${error.message}`);
  }
}

/** A task's result, and all its evidence: that of its input, of its result, and what was cited. */
export function acceptResult(
  release: LinkedRelease,
  task: TaskRow,
  offered: Offered,
  now: number,
): { result: Value; evidence: readonly string[] | undefined } {
  const { linked } = release;
  const type = resultTypeOf(release, task);
  const skill = task.skill === null ? undefined : linked.get("skill", task.skill);
  const input = (task.detail.skillInput ?? task.input) as Fields;
  const isApproval = offered.result === task.input;
  const result = skill
    ? validateResult(linked, skill, input, offered, now)
    : linked[isApproval ? "decodeStored" : "decode"](type!, offered.result, now);
  const found = type ? linked.evidenceIn(type, result) : [];
  const evidence = withEvidence(task.detail.evidence, offered.evidence?.concat(found) ?? found);
  if (skill?.evidenceRequired && !evidence) {
    throw new Refusal("BAD_USER_INPUT", `${skill.name} requires evidence, and the task has none`);
  }
  return { result, evidence };
}

export function withEvidence(
  had: readonly string[] | undefined,
  added: readonly string[],
): readonly string[] | undefined {
  return added.length === 0 ? had : [...new Set([...(had ?? []), ...added])];
}

/** Given the task's own release. A skill may have no result. */
export function resultTypeOf(release: LinkedRelease, task: TaskRow): Type | undefined {
  if (task.skill !== null) return release.linked.get("skill", task.skill).result;
  const step = planOf(release, task.detail.workflow).steps.get(task.step);
  return (step?.at as DoNode | undefined)?.type;
}
