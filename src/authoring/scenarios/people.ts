import type { Action, Decision, Subject } from "../../ir/scenario.js";
import type { TaskRow } from "../../kernel/rows.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { SimulatedCase } from "../simulated-case.js";
import type { Stage } from "./stage.js";
import { caseOf, notStarted, processesOf, tasksOf, workflowsOf } from "./subjects.js";

const DECISIONS = { approve: "APPROVE", reject: "REJECT", correct: "CORRECT" } as const;
const REASON = "a scenario asked for it";

/** Whoever has no name is the assignee, or else someone new each time, who passes every four-eyes check. */
export function decideOn(stage: Stage, { kind, step, value, by }: Decision): void {
  const subject = caseOf(stage, step);
  const actorFor = (task?: TaskRow): string =>
    stage.optional(by) ?? task?.assignee ?? stage.freshName("person");
  const given = value ? stage.evaluate(value) : null;
  if (kind === "retry") return retry(stage, step, actorFor());
  if (kind === "finish") {
    const task = heldUndo(stage, step) ?? taskFor(stage, step);
    return finish(stage, subject, task, given, actorFor(task));
  }
  const task = taskFor(stage, step);
  stage.execute(subject, {
    kind: "decideReview",
    actor: actorFor(task),
    taskId: task.id,
    expectedVersion: task.detail.review?.version ?? 0,
    decision: DECISIONS[kind],
    ...(kind === "reject" ? { reason: given as string } : { correction: given }),
  });
}

/** The newest that is open or held. With none, the kernel gets to refuse the newest. */
function taskFor(stage: Stage, step: Subject): TaskRow {
  const tasks = tasksOf(stage, step);
  const task = tasks.findLast(({ live }) => live) ?? tasks.at(-1);
  if (!task) throw notStarted(step);
  return task;
}

function heldUndo(stage: Stage, step: Subject): TaskRow | undefined {
  return tasksOf(stage, step, [`${step.step}.undo`]).findLast(({ held }) => held);
}

/** A task that is an executor's is finished as by that executor. */
function finish(
  { simulation }: Stage,
  subject: SimulatedCase,
  task: TaskRow,
  result: Value,
  actor: string,
): void {
  if (task.state === "PLANNED") simulation.claim(subject, task, () => {});
  const attempt = [...simulation.running.values()].find(({ taskId }) => taskId === task.id);
  const answer = attempt
    ? simulation.end(attempt, { state: "SUCCEEDED", result })
    : simulation.offer(subject, { kind: "finishTask", actor, taskId: task.id, result });
  if (answer instanceof Refusal) throw answer;
}

/** What is held with no task, such as an expression or a failed workflow, resumes its process. */
function retry(stage: Stage, step: Subject, actor: string): void {
  const subject = caseOf(stage, step);
  const tasks = step.kind === "task" ? tasksOf(stage, step) : [];
  const held = heldUndo(stage, step) ?? tasks.findLast((task) => task.held);
  const command = { actor, reason: REASON };
  if (held) return stage.execute(subject, { ...command, kind: "retryTask", taskId: held.id });
  const processId =
    step.kind === "process"
      ? processesOf(stage, step).at(-1)?.id
      : workflowsOf(stage, step).at(-1)?.processId;
  if (processId === undefined) throw notStarted(step);
  stage.execute(subject, { ...command, kind: "resumeProcess", processId });
}

export function deliver(stage: Stage, { step, state }: Extract<Action, { kind: "deliver" }>): void {
  const subject = caseOf(stage, step);
  const ids = tasksOf(stage, step).flatMap(({ detail }) => detail.deliveryId ?? []);
  const deliveryId = ids.findLast((id) => subject.state.tables.deliveries.has(id)) ?? ids.at(-1);
  if (deliveryId === undefined) throw notStarted(step);
  stage.execute(subject, { kind: "settleDelivery", deliveryId, state });
}
