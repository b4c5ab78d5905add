import type * as syntax from "../../../../grammar/syntax/statement.js";
import type { DoNode, StepNode } from "../../../ir/node.js";
import type { Type } from "../../../values/type.js";
import { Clauses, defined, headOf } from "../clauses.js";
import { checkCondition, expectType } from "../expressions/check-expression.js";
import type { CheckScope } from "../scope.js";
import { INT, optionalOf, TEXT, widened } from "../types.js";
import { article, series, ticked } from "../wording.js";
import { withYieldedNames } from "../yielding-words.js";
import { checkAction, checkListener, checkSkillCall, type DoStep } from "./actions.js";
import { checkArm, checkBlock } from "./block.js";
import { checkCall } from "./call.js";
import { checkFan } from "./fan.js";
import { withFollows } from "./follow.js";
import type { WorkflowSite } from "./site.js";
import { checkHandlers, checkTimes } from "./handlers.js";
import { checkCount } from "./operands.js";

type ClauseKind = syntax.Clause["kind"];

const TIMERS: ClauseKind[] = ["after", "remind", "remind every", "due"];
const CLAUSES: Record<syntax.Step["kind"], readonly ClauseKind[]> = {
  task: [
    "attempts",
    "backoff",
    "max",
    "timeout",
    "idempotency",
    "priority",
    "assign",
    "undo",
    "attach",
    "on failure",
    ...TIMERS,
  ],
  wait: ["where", "thread", ...TIMERS],
  "wait until": TIMERS,
  review: [
    "evidence",
    "by other than",
    "ensure",
    "priority",
    "assign",
    "attach",
    "on reject",
    ...TIMERS,
  ],
  send: ["to", "await", "idempotency", "undo", "on failure", ...TIMERS],
  sleep: [],
  parallel: ["on failure", ...TIMERS],
  each: ["on failure", ...TIMERS],
  repeat: [],
  call: ["on failure", ...TIMERS],
};

export function checkStep(step: syntax.Step, site: WorkflowSite): StepNode {
  if (step.kind === "repeat") return checkRepeat(step, site);
  const clauses = allowedClauses(step, site);
  if (!site.timed && !clauses.has("after")) requireNoEndlessWait(step, site);
  switch (step.kind) {
    case "parallel":
    case "each":
      return withFollows(checkFan(step, clauses, site));
    case "call":
      return withFollows(checkCall(step, clauses, site));
    default:
      return withFollows(checkDo(step, clauses, site));
  }
}

/** For a step with no `after` on it or around it. A flow leaves that to its callers. */
function requireNoEndlessWait(step: syntax.Step, { steps, needs, scope }: WorkflowSite): void {
  const waiting = steps.endlessWaitIn(step);
  if (waiting === undefined) return;
  if (needs) return void (needs.untimed ??= waiting);
  const where = step.kind === "call" ? ` in ${step.call.name.text}, to this call` : "";
  const hint = `add \`after 1d { fail "why" }\` to it${where}, or to a step around it`;
  scope.report.error("missing-after", step.name.span, `\`${waiting}\` could wait for ever`, hint);
}

function allowedClauses(
  { kind, clauses: written }: syntax.Step,
  { scope, steps }: WorkflowSite,
): Clauses {
  const clauses = withYieldedNames(written, (_, name) => steps.hasPersonStep(name));
  const { report } = scope;
  const allowed = CLAUSES[kind];
  for (const clause of clauses.filter((given) => !allowed.includes(given.kind))) {
    const message = `${article(`\`${kind}\``)} has no \`${clause.kind}\` clause`;
    const hint = allowed.length > 0 ? `it takes ${series(ticked(allowed), "and")}` : undefined;
    report.error("misplaced-clause", headOf(clause), message, hint);
  }
  return new Clauses(
    clauses.filter((clause) => allowed.includes(clause.kind)),
    scope,
  );
}

/** Brings a step's result into sight, on a path where it has succeeded. */
export function succeed(
  { name }: syntax.Step,
  type: Type,
  { names, known, report }: CheckScope,
): void {
  report.noteType(name, type);
  // Whether the result is there is known just as whether any optional value is.
  const binding = names.create(name, optionalOf(widened(type)));
  if (known.step(name.text)) return;
  known.declare([binding]);
  if (type.kind !== "optional") known.assume([String(binding.id)]);
}

function checkDo(step: DoStep, clauses: Clauses, site: WorkflowSite): DoNode {
  const { scope } = site;
  const { action, type } = checkAction(step, clauses, site);
  const attach = clauses.all("attach").map((clause) => {
    const filters = new Clauses(clause.clauses, scope);
    const { message, where, thread } = checkListener(clause.message, filters, scope);
    return defined({ message, where, thread });
  });
  const times = checkTimes(clauses, scope);
  const written = clauses.value("priority");
  const priority = written && expectType(written, INT, scope);
  const assign = checkAssign(step, clauses, site);
  scope.known.forgetCase();
  const { arms, onReject, ...handlers } = checkHandlers(step, clauses, times, [], site);
  const [undo, succeeded] = scope.known.explore(undefined, () => {
    succeed(step, type, scope);
    const call = clauses.one("undo")?.call;
    if (!call) return undefined;
    const { skill, input } = checkSkillCall(call, site.may, scope);
    return { skill, input };
  });
  scope.known.merge([succeeded, ...arms]);
  return defined({
    node: "do",
    name: step.name.text,
    type,
    action: action.kind === "review" && onReject ? { ...action, onReject } : action,
    ...handlers,
    undo,
    attach,
    priority,
    assign,
  });
}

function checkAssign(step: DoStep, clauses: Clauses, { steps, scope }: WorkflowSite) {
  const clause = clauses.one("assign");
  if (clause && step.kind === "task" && !steps.isHumanTask(step)) {
    const message = `no person does ${step.call.name.text}, so it cannot be assigned`;
    const hint = "`assign` is for a review, or a task whose skill has `executor human`";
    scope.report.error("misplaced-clause", headOf(clause), message, hint);
  }
  return clause && expectType(clause.value, optionalOf(TEXT), scope);
}

function checkRepeat(step: syntax.StatementOf<"repeat">, site: WorkflowSite): StepNode {
  const { scope } = site;
  const rounds = checkCount(step.rounds, "up to", scope);
  scope.known.forgetCase();
  const body = site.steps.inLoop(step, () => checkBlock(step.body, site));
  const until = checkCondition(step.until, scope);
  const [, held] = checkArm(undefined, until.whenTrue, site);
  const [otherwise, neverHeld] = checkArm(step.otherwise, until.whenFalse, site);
  scope.known.merge([held, neverHeld]);
  succeed(step, INT, scope);
  return { node: "loop", name: step.name.text, rounds, body, until: until.ir, otherwise };
}
