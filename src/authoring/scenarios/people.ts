import type { Action, Decision, Stop, Subject } from "../../ir/scenario.js";
import type { AttemptEnd, Command } from "../../kernel/commands.js";
import type { TaskRow } from "../../kernel/rows.js";
import { reviewVersion } from "../../kernel/state/review-version.js";
import { Refusal } from "../../values/refusal.js";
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
    const byPerson = {
      kind: "finishTask",
      actor: actorFor(task),
      taskId: task.id,
      result: given,
    } as const;
    return endTask(stage, subject, task, { state: "SUCCEEDED", result: given }, byPerson);
  }
  const task = taskFor(stage, step);
  stage.execute(subject, {
    kind: "decideReview",
    actor: actorFor(task),
    taskId: task.id,
    expectedVersion: task.detail.review
      ? reviewVersion(task, subject.state.case.ledger.revised)
      : 0,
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

export function stop(stage: Stage, { kind, step, why, code }: Stop): void {
  const subject = caseOf(stage, step);
  const [actor, reason] = [stage.freshName("person"), stage.evaluate<string>(why)];
  if (step.kind === "task") {
    const task = taskFor(stage, step);
    const taskId = task.id;
    if (kind === "cancel")
      return stage.execute(subject, { kind: "cancelTask", actor, taskId, reason });
    const end = {
      state: "FAILED",
      error: reason,
      code: stage.optional(code),
      retryable: false,
    } as const;
    return endTask(stage, subject, task, end, {
      kind: "abandonTask",
      actor,
      taskId,
      error: reason,
    });
  }
  const id = (step.kind === "process" ? processesOf : workflowsOf)(stage, step).at(-1)?.id;
  if (id === undefined) throw notStarted(step);
  stage.execute(
    subject,
    step.kind === "process"
      ? { kind: "cancelProcess", actor, processId: id, force: false, reason }
      : { kind: "cancelWorkflow", actor, workflowId: id, reason },
  );
}

/** A task that is an executor's is ended as by that executor. */
function endTask(
  { simulation }: Stage,
  subject: SimulatedCase,
  task: TaskRow,
  end: AttemptEnd,
  byPerson: Command,
): void {
  if (task.state === "PLANNED") simulation.claim(subject, task, () => {});
  const attempt = [...simulation.running.values()].find(({ taskId }) => taskId === task.id);
  const answer = attempt ? simulation.end(attempt, end) : simulation.offer(subject, byPerson);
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
