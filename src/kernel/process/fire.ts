import type { Rule } from "../../ir/definition.js";
import type { Query } from "../../ir/expression.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { own } from "../../values/fields.js";
import { msToInstant } from "../../values/instant.js";
import { limitName } from "../../values/limits.js";
import type { Value } from "../../values/value.js";
import { checkCaseRules } from "../transition/case-rules.js";
import type { Id, ProcessRow } from "../rows.js";
import { withinRoom } from "../transition/full-case.js";
import { hold } from "../transition/holds.js";
import { hasWorkflow } from "../transition/instances.js";
import { CaseScope, tryOrUndo } from "../transition/scope.js";
import { processSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { runActions, type Actions } from "../workflow/effects.js";
import { endProcess, noteProgress } from "./instance.js";

/** What a rule is tried with: the value for its `as`, and the dispatch if that is a message. */
export interface Occasion {
  readonly value: Value;
  readonly dispatch?: Id;
}

export function ruleScope(t: Transition, process: ProcessRow): CaseScope {
  return new CaseScope(t, t.release(process), processSource(process), {
    name: () => null,
    query: (ask) => answer(t, process, ask),
  });
}

function answer(t: Transition, { id, startedAt }: ProcessRow, ask: Query["ask"]): Value {
  if (ask.for === "startedAt") return msToInstant(startedAt);
  if (ask.for === "times") {
    const { times } = t.state.tables.processes.get(id)!.progress;
    return own(times, `${ask.workflow}.${ask.outcome}`) ?? 0;
  }
  if (ask.for !== "running") return null;
  if (hasWorkflow(t, id, ask.workflow)) return true;
  // Until the process hears of an outcome, `running` and `reached` must not both be false.
  return t.agenda.some("report", (work) => {
    const isEnd = work.do === "report" && work.ended && work.outcome !== "cancelled";
    return isEnd && work.id === id && work.workflow === ask.workflow;
  });
}

/**
 * Fires a rule if its condition holds: all of its actions, or none and a hold.
 * A rule that is held counts as having taken its occasion.
 */
export function tryRule(t: Transition, id: Id, rule: Rule, occasion: Occasion): boolean {
  const process = t.state.tables.processes.get(id)!;
  const scope = ruleScope(t, process);
  if (rule.as) scope.bind(rule.as, occasion.value);
  const mark = t.mark();
  let applies = true;
  const problem = tryOrUndo(t, () => {
    applies = !rule.when || scope.evaluate<boolean>(rule.when);
    if (applies) fire({ t, scope, rule: rule.name, dispatch: occasion.dispatch }, process, rule);
  });
  if (problem !== undefined) holdRule(t, process, rule, occasion, problem);
  // A condition is tried after every change, so the decisions within it are audited only if it holds.
  else if (!applies) t.rollBack(mark);
  return applies;
}

function fire(actions: Actions, { id, process, progress }: ProcessRow, rule: Rule): void {
  const { t, scope } = actions;
  if (rule.trigger.on === "condition")
    noteProgress(t, id, { fired: [...progress.fired, rule.name] });
  t.emit("RULE_FIRED", scope.source, { process, rule: rule.name });
  const { facts } = t.state.case;
  const exit = withinRoom(t, () => runActions(actions, rule.body));
  if (t.state.case.facts !== facts) checkCaseRules(t, scope.release);
  if ((actions.spreads || rule.trigger.on === "instant") && ++t.firings > t.limits.ruleFirings) {
    const limit = `${t.limits.ruleFirings} times (${limitName("ruleFirings")})`;
    throw new EvaluationError(`rules have set each other off ${limit} and do not settle`);
  }
  if (exit?.kind === "finish") endProcess(t, id, "COMPLETED", null);
  else if (exit?.kind === "fail") endProcess(t, id, "FAILED", scope.evaluate(exit.why));
  else if (exit?.kind === "cancel") endProcess(t, id, "CANCELLED", scope.evaluate(exit.why));
}

export function ruleSubject(id: Id, rule: string): string {
  return `rule ${id} ${rule}`;
}

export function isHeld(t: Transition, id: Id, rule: Rule): boolean {
  const { holds } = t.state.indexes;
  return holds.has(id) && holds.has(ruleSubject(id, rule.name));
}

export function holdRule(
  t: Transition,
  process: ProcessRow,
  rule: Rule,
  occasion: Occasion,
  problem: string,
): void {
  const cause = { on: "rule", rule: rule.name, ...occasion } as const;
  const why = `${process.process} is held at the rule \`${rule.name}\`: ${problem}`;
  hold(t, processSource(process), ruleSubject(process.id, rule.name), cause, why);
}
