import type { Process, Rule, Trigger } from "../../ir/definition.js";
import { own } from "../../values/fields.js";
import { cleanText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { Id, ProcessRow } from "../rows.js";
import type { Timer } from "../state/timers.js";
import type { Work } from "../transition/agenda.js";
import { hold } from "../transition/holds.js";
import { activeProcess } from "../transition/instances.js";
import { sendAlert } from "../transition/send-alert.js";
import { processSource } from "../transition/source.js";
import { timerAfterFiring } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { armAtRules, followRuleCalendar, setRuleTimer } from "./at-rules.js";
import { isHeld, tryRule, type Occasion } from "./fire.js";
import { endProcess, noteProgress } from "./instance.js";

/** Something that has happened, and the `on` rules that it is for. */
export interface Happening extends Occasion {
  fires(trigger: Trigger): boolean;
}

/** A router's instance has none. */
export function definitionOf(t: Transition, process: ProcessRow): Process | undefined {
  return t.release(process).linked.find("process", process.process);
}

/**
 * Tries an instance's rules in written order, each seeing what the earlier ones did, until none is
 * left to fire. Says whether an `on` rule took the happening.
 */
export function runRules(t: Transition, id: Id, happening?: Happening): boolean {
  const process = activeProcess(t, id);
  const rules = (process && definitionOf(t, process)?.rules) ?? [];
  // Until `begin` has set the facts up, a condition would be judged on their defaults.
  const hasBegun = !rules.some((rule) => rule.trigger.on === "begin" && isHeld(t, id, rule));
  let taken = false;
  for (let pass = 0, anyFired = true; anyFired; pass++) {
    anyFired = false;
    for (const rule of rules) {
      if (!activeProcess(t, id)) return taken;
      if (rule.trigger.on === "condition") {
        if (hasBegun && isArmed(t, id, rule) && tryRule(t, id, rule, { value: null }))
          anyFired = true;
      } else if (pass === 0 && happening?.fires(rule.trigger)) {
        const { value, dispatch } = happening;
        if (tryRule(t, id, rule, { value, dispatch })) taken = anyFired = true;
      }
    }
  }
  if (hasBegun && activeProcess(t, id)) armAtRules(t, id, rules);
  return taken;
}

function isArmed(t: Transition, id: Id, rule: Rule): boolean {
  return !activeProcess(t, id)!.progress.fired.includes(rule.name) && !isHeld(t, id, rule);
}

/** Tells a process of an outcome. A failure that no rule handles follows the process's policy. */
export function report(t: Transition, work: Extract<Work, { do: "report" }>): void {
  const { id, workflow, outcome, value } = work;
  const process = activeProcess(t, id);
  if (!process) return;
  const { times } = process.progress;
  const name = `${workflow}.${outcome}`;
  noteProgress(t, id, { times: patched(times, { [name]: (own(times, name) ?? 0) + 1 }) });
  const fires = (trigger: Trigger) =>
    trigger.on === "outcome" && trigger.workflow === workflow && trigger.outcome === outcome;
  const handled = runRules(t, id, { value, fires });
  if (handled || outcome !== "failed" || !activeProcess(t, id)) return;

  const why = `${workflow} failed: ${(value as Fields).reason as string}`;
  if (definitionOf(t, process)!.onFailure === "fail") return endProcess(t, id, "FAILED", why);
  const cause = { on: "workflow", workflow, ...work.ended! } as const;
  const alertId = hold(t, processSource(process), t.newId(), cause, why);
  if (work.alerting) sendAlert(t, work.alerting, alertId, cleanText(why));
}

/** An `at` rule fires once for each value, whether or not its condition holds. */
export function fireAtRule(t: Transition, process: ProcessRow, timer: Timer): void {
  const { rules } = definitionOf(t, process)!;
  const rule = rules.find(({ name }) => name === timer.name)!;
  if (followRuleCalendar(t, process, rules, rule)) return;
  setRuleTimer(t, process.id, rules, timerAfterFiring(timer, t.now));
  tryRule(t, process.id, rule, { value: timer.due });
  runRules(t, process.id);
}
