import type { Role } from "../../ir/definition.js";
import type { DoNode, Node } from "../../ir/node.js";
import { versionOf } from "../../ir/release.js";
import { nodesOf } from "../../ir/tree.js";
import { planOf } from "../../kernel/paths/plan.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Seen } from "../../store/reads/tables.js";
import { equal } from "../../values/equal.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";

/*
 * Work that is under way when its case changes hands is taken over by the new party. It may hold
 * values from the earlier party's time, so the new one sees of those only what they know already.
 */

/** Those of the role's workflows that hold no value but their steps' results, as `NAME@version`. */
export function plainWorkflowsOf(release: LinkedRelease, role: Role): string[] {
  const isPlain = (node: Node) =>
    node.node === "effect" ? node.kind !== "handoff" : ["do", "if", "exit"].includes(node.node);
  return release.linked
    .all("workflow")
    .filter(({ owner, parameters }) => owner === role.name && parameters.length === 0)
    .filter(({ body }) => nodesOf(body).every(isPlain))
    .map(({ name }) => `${name}@${versionOf(release, "workflow", name)}`);
}

/** Each argument is null, unless it is a constant of the step or is among what is `known`. */
export function takenOverInput(release: LinkedRelease, task: Seen<"tasks">, known: Value): Value {
  const { input } = task;
  if (isAmong(known, input)) return input;
  if (typeof input !== "object" || input === null || Array.isArray(input)) return null;
  const constants = constantsOf(release, task);
  return Object.fromEntries(
    Object.entries(input).map(([name, value]) => [
      name,
      constants.includes(name) || isAmong(known, value, name) ? value : null,
    ]),
  );
}

/** What the new party gave is theirs. An approval, or what code returns, repeats the input. */
export function takenOverResult({ kind, detail, result }: Seen<"tasks">): Value {
  const isGiven = kind === "HUMAN" || kind === "WAIT" || detail.review?.decision === "CORRECT";
  return isGiven ? result : null;
}

/** The keys of branches may come from any list. One that is not a number or among what is `known` is empty. */
export function takenOverKeys(keys: readonly string[], known: Value): string[] {
  return keys.map((key) => (/^\d+$/.test(key) || isAmong(known, key) ? key : ""));
}

/** The message of a step's `ensure` may quote the input. So only one that is a constant is passed on. */
export function takenOverError(
  release: LinkedRelease,
  task: Seen<"tasks">,
  error: unknown,
): unknown {
  if (!(error instanceof Refusal) || error.path !== undefined) return error;
  const action = actionOf(release, task);
  const ofSkill = task.skill === null ? [] : release.linked.get("skill", task.skill).ensure;
  const rules = action?.kind === "review" ? action.ensure : ofSkill;
  const isOfRule = error.fields !== undefined || error.message.startsWith("An `ensure`");
  const isConstant = rules.some(
    ({ message }) => message.op === "literal" && message.value === error.message,
  );
  if (rules.length === 0 || !isOfRule || isConstant) return error;
  return new Refusal(error.code, "The result breaks a rule of this step", undefined, error.fields);
}

/** At any depth. Numbers and truth values are often equal by chance, so they need the same name. */
function isAmong(within: Value, value: Value, name?: string): boolean {
  if (typeof within !== "object" || within === null) return false;
  const needsName = typeof value === "number" || typeof value === "boolean";
  return Object.entries(within).some(
    ([key, part]) =>
      ((!needsName || key === name) && equal(part, value)) || isAmong(part, value, name),
  );
}

function constantsOf(release: LinkedRelease, task: Seen<"tasks">): string[] {
  const action = actionOf(release, task);
  const fields = action?.kind === "task" ? action.input.fields : [];
  return fields.filter(({ value }) => value.op === "literal").map(({ name }) => name);
}

function actionOf(release: LinkedRelease, { step, detail }: Seen<"tasks">) {
  return (planOf(release, detail.workflow).steps.get(step)?.at as DoNode | undefined)?.action;
}
