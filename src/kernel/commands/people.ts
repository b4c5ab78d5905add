import type { DoNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { PersonCommand } from "../commands.js";
import { cursorOf, runOf } from "../paths/cursor.js";
import { kindAt } from "../paths/step-kind.js";
import type { Id, TaskRow } from "../rows.js";
import { checkReviewRules, decideReview } from "../steps/review.js";
import { requireOwnOrFree } from "../tasks/assignee.js";
import { cancelTaskRow } from "../tasks/cancel-task.js";
import { checkFourEyes } from "../tasks/four-eyes.js";
import { acceptResult, type Offered } from "../tasks/result.js";
import { versionOfReview } from "../tasks/review-task.js";
import {
  createTask,
  holdTask,
  inherited,
  liveTask,
  moveTask,
  siteOf,
  type TaskSite,
} from "../tasks/task-row.js";
import type { Transition } from "../transition/transition.js";
import { dropTask } from "../workflow/drop-task.js";
import { failTask, succeed } from "../workflow/end-step.js";
import { openUndoTask } from "../workflow/unwind.js";

export function heldTask(t: Transition, id: Id): TaskRow {
  const task = liveTask(t, id);
  if (!task.held) throw new Refusal("CONFLICT", `The task is ${task.state}, and not held`);
  if (task.endedAt === null || t.state.frame("undo", task.detail.doomed?.undoId ?? 0)) {
    throw new Refusal("CONFLICT", "The task's attempt must end and be undone first");
  }
  return task;
}

export function retryTask(t: Transition, id: Id, reason: string): TaskRow {
  const parent = cancelTaskRow(t, heldTask(t, id), reason);
  const { undoId } = parent.detail;
  try {
    if (undoId !== undefined) {
      return openUndoTask(runOf(t, parent.workflowId), t.state.frame("undo", undoId)!, parent);
    }
    const cursor = cursorOf(t, parent);
    return kindAt(cursor).open(cursor, parent);
  } catch (error) {
    if (!(error instanceof EvaluationError)) throw error;
    throw new Refusal("CONFLICT", `The step's arguments cannot be evaluated: ${error.message}`);
  }
}

/** The task ends, and its step is held. */
export function cancelTask(t: Transition, id: Id, reason: string): TaskRow {
  const task = liveTask(t, id);
  if (task.endedAt !== null) throw new Refusal("CONFLICT", `The task is already ${task.state}`);
  if (task.detail.doomed) throw new Refusal("CONFLICT", "The task is already being cancelled");
  const cancelled =
    task.detail.undoId === undefined
      ? dropTask(cursorOf(t, task), reason, "CANCELLED", true)
      : cancelTaskRow(t, task, reason, true);
  holdTask(t, cancelled, `${task.detail.workflow}.${task.step} was cancelled: ${reason}`);
  return cancelled;
}

export function finishTask(
  t: Transition,
  command: Extract<PersonCommand, { kind: "finishTask" }>,
): TaskRow {
  const { taskId, result: raw, evidence: cited, freeAt } = command;
  let task = liveTask(t, taskId);
  if (task.held) {
    if (command.unlessHeld) throw new Refusal("CONFLICT", "The task now waits for an operator");
    task = standIn(t, heldTask(t, taskId));
  } else if (task.detail.review && task.detail.skillInput !== undefined) {
    const decision = { decision: "CORRECT", expectedVersion: versionOfReview(t, task) } as const;
    return decideReview(
      t,
      { kind: "decideReview", taskId, freeAt, ...decision, correction: raw ?? null },
      cited,
    );
  } else if (task.kind !== "HUMAN") {
    throw new Refusal("CONFLICT", `The task is ${task.kind}, and neither a human task nor held`);
  } else {
    requireOwnOrFree(t, task, command);
  }
  return giveResult(t, task, { result: raw, evidence: cited });
}

/** Ends a task with what a person gives, under all the rules of its skill and its step. */
export function giveResult(t: Transition, task: TaskRow, offered: Offered): TaskRow {
  const { result, evidence } = acceptResult(t.release(task), task, offered, t.now);
  if (task.detail.undoId === undefined) {
    checkFourEyes(cursorOf(t, task));
    checkReviewRules(cursorOf(t, task), result);
  }
  return succeed(t, task, result, { evidence, actor: t.actor ?? undefined });
}

/** The follow-up through which an operator gives a step its result, if its task cannot take one. */
export function standIn(t: Transition, task: TaskRow): TaskRow {
  const parent = task.held ? cancelTaskRow(t, task, "an operator gave its result") : task;
  const undo = t.state.frame("undo", parent.detail.frameId);
  const run = runOf(t, parent.workflowId);
  const site: TaskSite = undo
    ? { run, step: undo.step, frameId: undo.id, keys: undo.keys, parent, isUndo: true }
    : siteOf(cursorOf(t, parent), { timers: [] }, parent);
  // A migration may have given the step another skill since its task ended.
  const { action, undo: undoCall } = run.plan.steps.get(site.step)!.at as DoNode;
  const skill = undo ? undoCall!.skill : action.kind === "task" ? action.skill : null;
  const input = parent.detail.skillInput ?? parent.input;
  return createTask(site, {
    kind: "HUMAN",
    state: "WAITING_INPUT",
    skill,
    input,
    detail: inherited(parent),
  });
}

export function abandonTask(t: Transition, id: Id, error: string): TaskRow {
  const task = liveTask(t, id);
  if (task.endedAt !== null || task.kind !== "HUMAN") {
    throw new Refusal("CONFLICT", "Only an open human task can be abandoned");
  }
  failTask(t, task, { text: cleanText(error) });
  return task;
}

export function assignTask(
  t: Transition,
  command: Extract<PersonCommand, { kind: "assignTask" }>,
): TaskRow {
  const { taskId, assignee, overrides } = command;
  const task = liveTask(t, taskId);
  if (task.endedAt !== null || (task.kind !== "HUMAN" && task.kind !== "REVIEW")) {
    throw new Refusal("CONFLICT", "Only an open review or human task can be assigned");
  }
  if (!overrides) requireOwnOrFree(t, task, command);
  // Otherwise nobody could decide it.
  if (task.kind === "REVIEW") checkFourEyes(cursorOf(t, task), assignee);
  return moveTask(t, task, task.state, { assignee, audit: { assignee } });
}
