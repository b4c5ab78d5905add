import type { Rule } from "../../ir/definition.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { instantToMs } from "../../values/instant.js";
import type { Id } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { withoutTrace } from "../transition/scope.js";
import { moveTimer } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { holdRule, isHeld, ruleScope } from "./fire.js";
import { noteProgress } from "./instance.js";

/** Sets the timer of each `at` rule to the rule's present value. */
export function armAtRules(t: Transition, id: Id, rules: readonly Rule[]): void {
  for (const rule of rules) {
    const { name, trigger } = rule;
    if (trigger.on !== "instant") continue;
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
  }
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
