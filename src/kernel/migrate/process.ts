import type { Rule } from "../../ir/definition.js";
import { versionOf } from "../../ir/release.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Hold } from "../frames.js";
import { inOrderOfRules } from "../process/at-rules.js";
import { ruleSubject } from "../process/fire.js";
import type { ProcessRow } from "../rows.js";
import { holdsOf, releaseHold } from "../transition/holds.js";
import { payloadType } from "../transition/definition-types.js";
import { block, refit, type Move } from "./move.js";
import { renamerWithin } from "./names.js";
import { carryInput, planWorkflowMove } from "./workflow.js";

/** The instance's own row, and its holds. What has fired stays fired, also for a migration back. */
export function moveProcess(
  move: Move,
  process: ProcessRow,
  name: string,
  rules: readonly Rule[],
): void {
  const { t, to, renameTop } = move;
  const { progress } = process;
  const times = Object.entries(progress.times).map(
    ([key, count]) => [renameOutcome(move, key), count] as const,
  );
  const timers = progress.timers.flatMap((timer) => {
    const rule = renameTop(timer.name!);
    const isAtRule = rules.some((it) => it.name === rule && it.trigger.on === "instant");
    return rule === undefined ? [] : [{ ...timer, name: rule, due: isAtRule ? timer.due : null }];
  });
  t.put("processes", {
    ...process,
    process: name,
    processVersion: versionOf(to, to.linked.find("router", name) ? "router" : "process", name),
    release: to.number,
    progress: {
      ...progress,
      times: Object.fromEntries(times),
      fired: progress.fired.flatMap((rule) => renameTop(rule) ?? []),
      timers: inOrderOfRules(timers, rules),
    },
  });
  const { begun } = t.state.case.ledger;
  if (!begun.includes(name)) t.note({ begun: [...begun, name] });
  for (const held of holdsOf(t, process.id)) moveHold(move, process, held, rules);
}

function renameOutcome({ from, command, renameTop }: Move, key: string): string {
  const [old, outcome] = key.split(".") as [string, string];
  const workflow = renameTop(old) ?? `${old} (replaced)`;
  const definition = from.linked.find("workflow", old);
  const renamed = definition
    ? renamerWithin(command.renames, definition, workflow)(outcome)
    : outcome;
  return `${workflow}.${renamed ?? `${outcome} (replaced)`}`;
}

function moveHold(move: Move, process: ProcessRow, held: Hold, rules: readonly Rule[]): void {
  const { t } = move;
  const { cause } = held;
  if (cause.on === "workflow") {
    const workflowMove = planWorkflowMove(move, {
      workflow: cause.workflow,
      release: process.release,
    });
    if (!workflowMove) return;
    const { name, parameters } = workflowMove.newPlan.workflow;
    const input = carryInput(workflowMove, cause.input);
    for (const lacking of parameters.filter((it) => !Object.hasOwn(input, it.name))) {
      block(
        workflowMove,
        "RESULT_MISSING",
        lacking.name,
        "the workflow has failed, and would need this to start again",
      );
    }
    t.put("frames", { ...held, cause: { ...cause, workflow: name, input } });
  } else if (cause.on === "rule") {
    const rule = rules.find(({ name }) => name === move.renameTop(cause.rule));
    if (!rule) {
      move.effects.add(
        "HOLD_RELEASED",
        cause.rule,
        `The rule ${cause.rule}, which held it, is gone`,
      );
      return releaseHold(t, held, "its rule was removed");
    }
    const type = occasionType(move, rule);
    const value = type ? refit(move, cause.value, undefined, type) : cause.value;
    if (value instanceof Refusal) {
      const why = `What the rule ${rule.name} is held on no longer fits: ${value.message}`;
      return move.blockers.add("RESULT_UNFIT", rule.name, why);
    }
    const subject = ruleSubject(process.id, rule.name);
    t.put("frames", { ...held, subject, cause: { ...cause, rule: rule.name, value } });
  }
}

function occasionType({ to: { linked } }: Move, { trigger }: Rule): Type | undefined {
  if ("message" in trigger) return payloadType(linked.get("message", trigger.message));
  if (trigger.on !== "outcome") return undefined;
  const outcome = linked
    .get("workflow", trigger.workflow)
    .outcomes.find(({ name }) => name === trigger.outcome);
  return outcome && { kind: "struct", fields: outcome.fields };
}
