import type { Rule } from "../../ir/definition.js";
import type { DoNode, WaitAction } from "../../ir/node.js";
import { type PathCursor, cursorOf, lineageOf, scopeAt } from "../paths/cursor.js";
import { isHeld, ruleScope } from "../process/fire.js";
import { definitionOf } from "../process/rules.js";
import type { Id, ProcessRow, TaskRow, Time } from "../rows.js";
import { byAge } from "../state/case-state.js";
import { hasWorkflow } from "../transition/instances.js";
import { deadlineIn } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { describeWanted, unmetIn } from "./conditions.js";
import { whyNotTaken } from "./near-misses.js";
import { nameOf, presentValues, type PresentValues } from "./present-values.js";
import { mayKnow, type StepSight } from "./step-sight.js";

/** What is awaited: an operator, the end of a step, or a rule's condition, time, message or outcome. */
export type ExpectationKind = "OPERATOR" | "STEP" | "CONDITION" | "TIME" | "MESSAGE" | "OUTCOME";

export interface Expectation {
  readonly kind: ExpectationKind;
  readonly text: string;
  readonly task?: TaskRow;
  readonly rule?: string;
  readonly dueAt?: Time | undefined;
}

export function openTasksOf({ state }: Transition, processId: Id): TaskRow[] {
  return byAge(state.tables.tasks.values()).filter((task) => task.processId === processId);
}

/** With no `sight`, it is for someone who reads everything. */
export function stepExpectation(t: Transition, task: TaskRow, sight?: StepSight): Expectation {
  const { undoId, doomed, error } = task.detail;
  const after = error !== undefined && (sight?.isWhole ?? true) ? `: ${error}` : "";
  if (task.held)
    return { kind: "OPERATOR", task, text: `An operator, since the step is held${after}` };
  if (undoId !== undefined || doomed) return { kind: "STEP", task, text: workOf(task, after) };
  const cursor = cursorOf(t, task);
  // A task shows its own deadline to its role. That of a step around it may be made of any value.
  const around = sight ? [] : lineageOf(t, cursor.path);
  const deadlines = around.flatMap(({ open }) => deadlineIn(open?.timers) ?? []);
  const dueAt = task.detail.dueAt ?? (deadlines.length > 0 ? Math.min(...deadlines) : undefined);
  return { kind: "STEP", task, dueAt, text: awaitedBy(cursor, task, sight) ?? workOf(task, after) };
}

function awaitedBy(cursor: PathCursor<DoNode>, task: TaskRow, sight: StepSight | undefined) {
  const { t, position } = cursor;
  const { action } = position.at;
  const values = presentValues(t, scopeAt(cursor), sight && ((it) => mayKnow(sight, cursor, it)));
  switch (action.kind) {
    case "wait":
      return messageWanted(action, values) + (sight ? "" : keptMiss(t, task, action));
    case "until":
      return unmetIn(action.condition, values).join("; ") || "A change of the facts";
    case "sleep":
      return "The end of its sleep";
    case "send":
      return `The delivery to ${action.channel}`;
    case "review":
    case "task":
      return undefined;
  }
}

function messageWanted({ message, where }: WaitAction, values: PresentValues): string {
  const wanted = where && describeWanted(where, values);
  return wanted ? `${message} with ${wanted}` : message;
}

function keptMiss(t: Transition, task: TaskRow, { message }: WaitAction): string {
  const kept = byAge(t.state.tables.dispatches.values()).findLast((it) => it.message === message);
  const reasons = kept && kept.detail.keptUntil! > t.now ? whyNotTaken(t, task, kept) : [];
  return reasons.length === 0 ? "" : `. One has come, but ${reasons.join("; ")}`;
}

function workOf({ kind, state, skill, role, assignee }: TaskRow, error: string): string {
  if (kind === "REVIEW") return `A decision by ${assignee ?? role}`;
  if (kind === "HUMAN") return `${skill}, by ${assignee ?? role}`;
  if (state === "RETRY_WAIT")
    return `Another attempt of ${skill}, since the last one failed${error}`;
  return state === "RUNNING" ? `${skill}, which is running` : `A worker to start ${skill}`;
}

/** A pause, and the holds that are not of a task. */
export function operatorExpectations(t: Transition, process: ProcessRow): Expectation[] {
  const { frames, alerts } = t.state.tables;
  const holds = byAge(frames.values()).flatMap((it) =>
    it.kind === "hold" && it.processId === process.id && it.cause.on !== "task" ? it : [],
  );
  const causes = holds.map(({ alertId }) => alerts.get(alertId)?.text ?? "the process is held");
  if (process.paused) causes.unshift(`the process is paused: ${process.paused.reason}`);
  return [...new Set(causes)].map((cause) => ({
    kind: "OPERATOR",
    text: `An operator, since ${cause}`,
  }));
}

/** The rules that can still fire. Those that wait for nothing but the facts come first. */
export function ruleExpectations(t: Transition, process: ProcessRow): Expectation[] {
  if (process.progress.ending) return [];
  const rules = (definitionOf(t, process)?.rules ?? []).filter((it) => !isHeld(t, process.id, it));
  const all = rules.flatMap((rule) => {
    const expected = expectedBy(t, process, rule);
    return expected ? { rule: rule.name, ...expected } : [];
  });
  return all.sort((a, b) => Number(b.kind === "CONDITION") - Number(a.kind === "CONDITION"));
}

function expectedBy(t: Transition, process: ProcessRow, rule: Rule): Expectation | undefined {
  const { name, trigger, when, as } = rule;
  const values = presentValues(t, ruleScope(t, process));
  const wanted = when ? describeWanted(when, values, as) : "";
  const given = wanted && ` with ${wanted}`;
  switch (trigger.on) {
    case "begin":
      return undefined;
    case "condition":
      if (process.progress.fired.includes(name)) return undefined;
      return { kind: "CONDITION", text: unmetIn(when!, values).join("; ") || nameOf(when!) };
    case "instant": {
      const timer = process.progress.timers.find((it) => it.name === name);
      if (timer?.hasFired && timer.suspended) return undefined;
      const dueAt = timer?.due ?? undefined;
      const text = `The time ${nameOf(trigger.at)}${dueAt === undefined ? ", which is not set" : ""}`;
      return { kind: "TIME", text, dueAt };
    }
    case "message":
      return { kind: "MESSAGE", text: trigger.message + given };
    case "outcome":
      if (!hasWorkflow(t, process.id, trigger.workflow)) return undefined;
      return { kind: "OUTCOME", text: `${trigger.workflow} to reach ${trigger.outcome}${given}` };
  }
}
