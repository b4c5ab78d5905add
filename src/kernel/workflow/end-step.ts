import type { DoNode } from "../../ir/node.js";
import type { Fields, Value } from "../../values/value.js";
import type { Failure } from "../frames.js";
import {
  cursorAt,
  cursorOf,
  resumeAt,
  scopeAt,
  type PathCursor,
  type StepCursor,
} from "../paths/cursor.js";
import type { TaskDetail, TaskRow } from "../rows.js";
import { listen } from "../tasks/listen.js";
import { createReview } from "../tasks/review-task.js";
import { holdTask, inherited, moveTask, siteOf } from "../tasks/task-row.js";
import { raiseAlert } from "../transition/alerts.js";
import { releaseHolds } from "../transition/holds.js";
import { tryOrUndo } from "../transition/scope.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { failPath } from "./end-path.js";
import { addUndo, dropUndo, undoAwaited } from "./undo.js";

/** Ends a task as FAILED for good, and does what its policy says. */
export function failTask(
  t: Transition,
  task: TaskRow,
  error: Failure,
  { mustHold = false } = {},
): void {
  const cursor = task.detail.undoId === undefined ? cursorOf(t, task) : undefined;
  const policy = cursor && !mustHold ? policyOf(cursor) : "hold";
  const detail = { error: error.text, ...(error.code !== undefined && { errorCode: error.code }) };
  if (task.detail.listens) releaseHolds(t, task.id, "its task has failed");
  const failed = moveTask(t, task, "FAILED", { held: policy === "hold", detail });
  const why = `${task.detail.workflow}.${task.step} failed: ${error.text}`;
  if (policy === "hold") return holdTask(t, failed, why);

  const isHandledSend = task.kind === "SEND" && typeof policy === "object";
  if (!isHandledSend) raiseAlert(t, taskSource(t, failed), why);
  if (policy === "review") askPerson(cursor as PathCursor<DoNode>, failed);
  else failStep(cursor!, error);
}

function policyOf({ position, plan }: StepCursor) {
  return position.at.onFailure ?? plan.workflow.onFailure;
}

/** What follows a step that has failed and that nobody is asked about. */
export function failStep(cursor: StepCursor, error: Failure, results: Fields = {}): void {
  const { id, blocks } = cursor.position;
  const block = blocks.get("failure");
  const bound = {
    [id]: null,
    [`${id}.error`]: error.text,
    [`${id}.errorCode`]: error.code ?? null,
  };
  resumeAt(cursor, block ?? cursor.position, { ...results, ...bound });
  if (block) return;
  failPath(cursorAt(cursor.t, cursor.path.id), error, { undo: policyOf(cursor) === "compensate" });
}

/** Ends a task with a result that has been validated, and lets what waits for it go on. */
export function succeed(
  t: Transition,
  task: TaskRow,
  result: Value,
  detail?: Partial<TaskDetail>,
): TaskRow {
  const { doomed, undoId } = task.detail;
  if (task.detail.listens) releaseHolds(t, task.id, "its step has ended");
  const ended = moveTask(t, task, doomed?.end ?? "SUCCEEDED", { result, detail });
  const isVoid = task.skill !== null && !t.release(task).linked.get("skill", task.skill).result;
  const value = isVoid ? true : result;
  if (doomed) undoAwaited(t, doomed.undoId, value);
  else if (undoId !== undefined) dropUndo(t, undoId);
  else goOn(cursorOf(t, task), ended, value);
  return ended;
}

function goOn(cursor: PathCursor<DoNode>, task: TaskRow, result: Value): void {
  const { position, release } = cursor;
  const isOwn = task.release === release.number;
  const value = isOwn ? result : release.linked.conform(position.at.type, result);
  if (position.at.undo) addUndo(cursor, { result: value });
  resumeAt(cursor, position.next, { [position.id]: value, ...whoAndWhy(task) });
}

/** What `actor(step)` and `reason(step)` give. */
export function whoAndWhy({ step, detail }: TaskRow): Fields | undefined {
  if (detail.actor === undefined) return undefined;
  return { [`${step}.actor`]: detail.actor, [`${step}.reason`]: detail.review?.reason ?? null };
}

/** The policy `review`: a review with no candidate, so it is corrected, finished or rejected. */
export function askPerson(cursor: PathCursor<DoNode>, failed: TaskRow): void {
  const { t, path } = cursor;
  const detail = inherited(failed);
  const { action } = cursor.position.at;
  const site = siteOf(cursor, path.open!, failed);
  const more = { skillInput: failed.input, error: failed.detail.error };
  const review = createReview(site, {
    skill: action.kind === "task" ? action.skill : null,
    detail: { ...detail, ...more },
  });
  t.put("frames", { ...path, open: { ...path.open!, child: review.id } });
  // It can be decided without attachments, should their `thread` no longer have a value.
  tryOrUndo(t, () => listen(cursor, scopeAt(cursor), review));
}
