import { isDeepStrictEqual } from "node:util";
import type { Subject } from "../../ir/scenario.js";
import type { Fan } from "../../kernel/frames.js";
import { ROUTER_CASE } from "../../kernel/messages/address.js";
import { waitToken } from "../../kernel/paths/cursor.js";
import { planOf } from "../../kernel/paths/plan.js";
import type { ProcessRow, TaskRow, WorkflowRow } from "../../kernel/rows.js";
import { deadlinesOf } from "../../kernel/transition/timers.js";
import { Refusal } from "../../values/refusal.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Stage } from "./stage.js";

export function caseOf(stage: Stage, { caseType }: Subject): SimulatedCase {
  return stage.caseOf(caseType ?? ROUTER_CASE);
}

/** These three give a subject's instances, oldest first. */
export function processesOf(stage: Stage, subject: Subject): ProcessRow[] {
  const { processes } = caseOf(stage, subject).rows;
  return [...processes.values()].filter((it) => it.process === subject.definition);
}

export function workflowsOf(stage: Stage, subject: Subject): WorkflowRow[] {
  const { workflows } = caseOf(stage, subject).rows;
  return [...workflows.values()].filter((it) => it.workflow === subject.definition);
}

export function tasksOf(stage: Stage, subject: Subject, steps = [subject.step]): TaskRow[] {
  const isWithin = keyTest(stage, subject);
  return [...caseOf(stage, subject).rows.tasks.values()].filter(
    ({ step, detail }) =>
      steps.includes(step) && detail.workflow === subject.definition && isWithin(detail.branch),
  );
}

function keyTest(stage: Stage, subject: Subject): (keys?: readonly string[]) => boolean {
  const wanted = subject.keys.map((key) => key && stage.evaluate<string>(key));
  return (keys = []) => wanted.every((key, index) => key === null || key === keys[index]);
}

/** What may be said of its newest instance, its state first. Nothing if it has none. */
export function statesOf(stage: Stage, subject: Subject): string[] {
  switch (subject.kind) {
    case "process":
      return processesOf(stage, subject)
        .slice(-1)
        .map(({ state }) => state);
    case "workflow":
      return workflowsOf(stage, subject)
        .slice(-1)
        .map(({ state }) => state);
    case "block":
      return blockState(stage, subject);
    case "task": {
      const task = tasksOf(stage, subject).at(-1);
      if (!task) return [];
      const delivery = caseOf(stage, subject).rows.deliveries.get(task.detail.deliveryId ?? 0);
      const more = [task.held && "HELD", task.detail.overdue && "OVERDUE", delivery?.state];
      return [task.state, ...more.filter((state) => typeof state === "string")];
    }
  }
}

function blockState(stage: Stage, subject: Subject): string[] {
  const isWithin = keyTest(stage, subject);
  const changes = workflowsOf(stage, subject)
    .flatMap(({ id }) => stage.activity.blocks.get(id) ?? [])
    .filter(({ step, keys }) => step === subject.step && isWithin(keys));
  const opening = changes.findLastIndex(({ state }) => state === "RUNNING");
  const newest = changes[opening];
  if (!newest) return [];
  const end = changes
    .slice(opening + 1)
    .find(({ keys }) => keys.every((key, index) => key === newest.keys[index]));
  if (end) return [end.state];
  const { state } = caseOf(stage, subject);
  const fan = state.tables.frames.find(
    (it) =>
      it.kind === "fan" &&
      !it.kept &&
      it.workflowId === newest.workflowId &&
      it.step === newest.step &&
      isDeepStrictEqual(it.keys, newest.keys),
  ) as Fan | undefined;
  const timers = fan && state.frame("path", fan.parent)?.open?.timers;
  return deadlinesOf(timers).overdue ? [newest.state, "OVERDUE"] : [newest.state];
}

/** A wait has its token before it opens. In a `repeat`, that is the token of the first round. */
export function tokenOf(stage: Stage, subject: Subject): string {
  const workflow = workflowsOf(stage, subject).at(-1);
  const tasks = tasksOf(stage, subject);
  const task =
    tasks.findLast(({ live }) => live) ?? tasks.findLast((it) => it.workflowId === workflow?.id);
  if (task) return task.detail.waitToken!;
  if (!workflow) throw notStarted(subject);
  const keys = subject.keys.map((key) => (key ? stage.evaluate<string>(key) : "1"));
  const { salt } = caseOf(stage, subject).state.case.ledger;
  const plan = planOf(stage.release, subject.definition);
  return waitToken(salt, { workflow, plan }, subject.step!, keys);
}

export function notStarted({ text }: Subject): Refusal {
  return new Refusal("NOT_FOUND", `\`${text}\` has not started`);
}
