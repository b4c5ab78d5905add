import type { Process } from "../../ir/definition.js";
import { Refusal } from "../../values/refusal.js";
import type { Hold } from "../frames.js";
import { cursorAt, resumeAt } from "../paths/cursor.js";
import type { Id, ProcessRow } from "../rows.js";
import { wakeStandingWork } from "../transition/full-case.js";
import { holdsOf, releaseHold } from "../transition/holds.js";
import { activeProcess } from "../transition/instances.js";
import { processSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { makeUndoDue } from "../workflow/undo.js";
import { startWorkflow } from "../workflow/workflow.js";
import { tryRule } from "./fire.js";
import { endProcess, noteProgress } from "./instance.js";
import { definitionOf } from "./rules.js";

/** Tries again all that holds an instance, apart from tasks. What still fails holds it anew. */
export function resumeProcess(t: Transition, process: ProcessRow, reason: string): void {
  const all = holdsOf(t, process.id);
  const holds = all.filter(({ cause }) => cause.on !== "task");
  if (holds.length === 0) {
    const state = all.length > 0 ? "held only by tasks: retry those" : "not held";
    throw new Refusal("CONFLICT", `The instance is ${state}`);
  }
  for (const held of holds) releaseHold(t, held, reason);
  // With tasks still held its state does not change, and nothing has told of this yet.
  if (all.length > holds.length || process.progress.ending) {
    t.emit("PROCESS_RESUMED", processSource(process), { reason });
  }
  for (const held of holds) retry(t, process, held);
  t.agenda.add({ do: "rules", id: process.id });
}

/** The workflow or the rule that a hold is about, if the instance can go on without it. */
export function dismissible(cause: Hold["cause"], definition?: Process): string | undefined {
  if (cause.on === "workflow") return cause.workflow;
  if (cause.on !== "rule") return undefined;
  const on = definition?.rules.find(({ name }) => name === cause.rule)?.trigger.on;
  // An `at` rule whose instant has no value would be held again at once.
  return on === "begin" || (on === "instant" && cause.value === null) ? undefined : cause.rule;
}

/** Ends holds without trying again: the workflow stays failed, and the rule counts as having fired. */
export function dismissFailures(
  t: Transition,
  process: ProcessRow,
  alertIds: readonly Id[] | undefined,
  reason: string,
): void {
  const definition = definitionOf(t, process);
  const failures = holdsOf(t, process.id).filter(({ cause }) => dismissible(cause, definition));
  const chosen = failures.filter(({ alertId }) => alertIds?.includes(alertId) ?? true);
  if (chosen.length === 0 || alertIds?.some((id) => !chosen.some((it) => it.alertId === id))) {
    throw new Refusal("CONFLICT", "No such failure of a workflow or a rule holds the instance");
  }
  for (const held of chosen) {
    const what = dismissible(held.cause, definition)!;
    t.emit("FAILURE_DISMISSED", processSource(process), { what, reason });
    const rule = definition?.rules.find(({ name }) => held.cause.on === "rule" && name === what);
    if (rule?.trigger.on === "condition") {
      const { fired } = t.state.tables.processes.get(process.id)!.progress;
      noteProgress(t, process.id, { fired: [...fired, what] });
    }
    releaseHold(t, held, reason);
  }
}

function retry(t: Transition, process: ProcessRow, { cause }: Hold): void {
  switch (cause.on) {
    case "path": {
      if (t.state.frame("path", cause.id)?.status !== "held") return;
      const cursor = cursorAt(t, cause.id);
      return resumeAt(cursor, cursor.position);
    }
    case "listener":
      return t.agenda.add({ do: "offer", id: cause.id });
    case "facts":
      return t.agenda.add({ do: "follow", id: cause.id });
    case "undo":
      return makeUndoDue(t, t.state.frame("undo", cause.id)!);
    case "workflow":
      if (!activeProcess(t, process.id)) return;
      return startWorkflow(t, t.release(process), process.id, cause.workflow, {
        input: cause.input,
        startedBy: cause.startedBy,
      });
    case "rule":
      return retryRule(t, process, cause);
    case "size":
      return wakeStandingWork(t, process.id);
    case "task":
    case "worker":
      return;
  }
}

function retryRule(
  t: Transition,
  process: ProcessRow,
  cause: Extract<Hold["cause"], { on: "rule" }>,
): void {
  const rule = definitionOf(t, process)!.rules.find(({ name }) => name === cause.rule);
  if (!rule || !activeProcess(t, process.id)) return;
  const { on } = rule.trigger;
  // A condition, and an instant that could not be worked out, are looked at with the other rules.
  if (on === "condition" || (on === "instant" && cause.value === null)) return;
  const applies = tryRule(t, process.id, rule, { value: cause.value, dispatch: cause.dispatch });
  if (on === "begin" && !applies) {
    endProcess(t, process.id, "CANCELLED", "the condition of its `begin` does not hold");
  }
}
