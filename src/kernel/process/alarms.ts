import type { Rule } from "../../ir/definition.js";
import { own } from "../../values/fields.js";
import { instantToMs } from "../../values/instant.js";
import type { Id, ProcessRow, Time } from "../rows.js";
import { tryOrUndo } from "../scope.js";
import { nextAlarmOf } from "../state/indexes.js";
import type { Transition } from "../transition.js";
import { holdRule, isHeld, ruleScope, tryRule } from "./fire.js";
import { noteProgress } from "./instance.js";
import { definitionOf, runRules } from "./rules.js";

/** How many instants an `at` rule remembers having fired for, should its value go back to one. */
const REMEMBERED = 64;

/** Arms each `at` rule for its present value, unless that is null or it has fired for it. */
export function armAlarms(t: Transition, id: Id, rules: readonly Rule[]): void {
  for (const rule of rules) {
    const { trigger } = rule;
    if (trigger.on !== "instant") continue;
    const process = t.state.tables.processes.get(id)!;
    let value: Time | null = null;
    if (!isHeld(t, id, rule)) {
      const mark = t.mark();
      const problem = tryOrUndo(t, () => {
        const instant = ruleScope(t, process).evaluate<string | null>(trigger.at);
        value = instant === null ? null : instantToMs(instant);
      });
      t.rollBack(mark);
      if (problem !== undefined) holdRule(t, process, rule, { value: null }, problem);
    }
    const { at, fired } = alarmOf(process, rule.name);
    const next = value !== null && fired.includes(value) ? null : value;
    if (next !== at) setAlarm(t, id, rule.name, next, fired);
  }
}

function alarmOf({ progress }: ProcessRow, rule: string) {
  return own(progress.alarms, rule) ?? { at: null, fired: [] };
}

function setAlarm(
  t: Transition,
  id: Id,
  rule: string,
  at: Time | null,
  fired: readonly Time[],
): void {
  const { alarms } = t.state.tables.processes.get(id)!.progress;
  noteProgress(t, id, { alarms: { ...alarms, [rule]: { at, fired } } });
}

/** Fires the earliest `at` rule: once for this value, whether or not its condition holds. */
export function fireAlarm(t: Transition, process: ProcessRow): void {
  const due = nextAlarmOf(process)!;
  const rule = definitionOf(t, process)!.rules.find(
    ({ name }) => alarmOf(process, name).at === due,
  )!;
  const fired = [...alarmOf(process, rule.name).fired, due].slice(-REMEMBERED);
  setAlarm(t, process.id, rule.name, null, fired);
  tryRule(t, process.id, rule, { value: due });
  runRules(t, process.id);
}
