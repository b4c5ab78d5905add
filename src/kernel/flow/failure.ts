import type { DoNode } from "../../ir/node.js";
import type { Fields } from "../../values/value.js";
import { raiseAlert } from "../alerts.js";
import { releaseHolds } from "../holds.js";
import type { Failure } from "../frames.js";
import type { TaskRow } from "../rows.js";
import { taskSource } from "../source.js";
import { askPerson } from "../steps/follow-up.js";
import { holdTask, moveTask } from "../steps/task-row.js";
import type { Transition } from "../transition.js";
import { cursorAt, cursorOf, resumeAt, type Cursor, type StepCursor } from "./cursor.js";
import { failPath } from "./end-path.js";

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
  if (policy === "review") askPerson(cursor as Cursor<DoNode>, failed);
  else failStep(cursor!, error);
}

function policyOf({ place, plan }: StepCursor) {
  return place.at.onFailure ?? plan.workflow.onFailure;
}

/** What follows a step that has failed and that nobody is asked about. */
export function failStep(cursor: StepCursor, error: Failure, results: Fields = {}): void {
  const { id, blocks } = cursor.place;
  const block = blocks.get("failure");
  const bound = {
    [id]: null,
    [`${id}.error`]: error.text,
    [`${id}.errorCode`]: error.code ?? null,
  };
  resumeAt(cursor, block ?? cursor.place, { ...results, ...bound });
  if (block) return;
  failPath(cursorAt(cursor.t, cursor.path.id), error, { undo: policyOf(cursor) === "compensate" });
}
