import type { Rule } from "../../ir/definition.js";
import { calledBy, expressionsIn } from "../../ir/references.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { instantToMs } from "../../values/instant.js";
import type { Id, ProcessRow } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { readsCalendar } from "../transition/clocks.js";
import { withoutTrace } from "../transition/scope.js";
import { moveTimer } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { holdRule, isHeld, ruleScope } from "./fire.js";
import { noteProgress } from "./instance.js";

/** Sets the timer of each `at` rule to the rule's present value. */
export function armAtRules(t: Transition, id: Id, rules: readonly Rule[]): void {
  for (const rule of rules) armAtRule(t, id, rules, rule);
}

/**
 * Works out again a rule that has fallen due, if it reads a calendar, and says whether it has moved.
 * One that reads `now` would move for ever.
 */
export function followRuleCalendar(
  t: Transition,
  process: ProcessRow,
  rules: readonly Rule[],
  rule: Rule,
): boolean {
  if (rule.trigger.on !== "instant") return false;
  const { linked } = ruleScope(t, process).release;
  const value = rule.trigger.at;
  if (!readsCalendar(linked, { value })) return false;
  const parts = expressionsIn([value, calledBy(linked.program, value)]);
  return !parts.some(({ op }) => op === "now") && armAtRule(t, process.id, rules, rule);
}

/** Says whether its timer has moved. */
function armAtRule(t: Transition, id: Id, rules: readonly Rule[], rule: Rule): boolean {
  const { name, trigger } = rule;
  if (trigger.on !== "instant") return false;
  const process = t.state.tables.processes.get(id)!;
  const instant = isHeld(t, id, rule)
    ? null
    : withoutTrace(t, () => ruleScope(t, process).evaluate<string | null>(trigger.at));
  if (instant instanceof EvaluationError) {
    holdRule(t, process, rule, { value: null }, instant.message);
  }
  const due = typeof instant === "string" ? instantToMs(instant) : null;
  const fresh = { purpose: "atRule", name, due } as const;
  const timer = process.progress.timers.find((it) => it.name === name) ?? { ...fresh, due: null };
  const moved = moveTimer(timer, fresh, t.now);
  if (moved !== timer) setRuleTimer(t, id, rules, moved);
  return moved !== timer;
}

/** The timers are kept in the order of their rules, which decides between two of one instant. */
export function setRuleTimer(t: Transition, id: Id, rules: readonly Rule[], timer: Timer): void {
  const others = t.state.tables.processes
    .get(id)!
    .progress.timers.filter((it) => it.name !== timer.name);
  noteProgress(t, id, { timers: inOrderOfRules([...others, timer], rules) });
}

export function inOrderOfRules(timers: readonly Timer[], rules: readonly Rule[]): Timer[] {
  const order = (timer: Timer) => rules.findIndex(({ name }) => name === timer.name);
  return timers.toSorted((a, b) => order(a) - order(b));
}
