import { msToInstant } from "../../values/instant.js";
import { Refusal } from "../../values/refusal.js";
import { cursorOf } from "../paths/cursor.js";
import type { Id, TaskRow } from "../rows.js";
import { sendResult } from "../steps/send.js";
import { closeExecution } from "../tasks/cancel-task.js";
import { resultTypeOf } from "../tasks/result.js";
import { liveTask, moveTask, stepTask } from "../tasks/task-row.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { dropTask, mustBeAwaited } from "../workflow/drop-task.js";
import { giveResult, heldTask, standIn } from "./people.js";

/** Ends an open step, or an undo, with a result that an operator gives. */
export function skipStep(t: Transition, id: Id, given: unknown, reason: string): TaskRow {
  const task = liveTask(t, id);
  const isUndo = task.detail.undoId !== undefined;
  if (!isUndo && !task.held) stepTask(t, id);
  t.emit("STEP_SKIPPED", taskSource(t, task), { step: task.step, reason });
  const result = given ?? usualResult(t, task);
  return giveResult(t, taskToEnd(t, task, isUndo, reason), { result });
}

/** The task that is to succeed: the same one if it can, or else a follow-up. */
function taskToEnd(t: Transition, task: TaskRow, isUndo: boolean, reason: string): TaskRow {
  if (task.held) return standIn(t, heldTask(t, task.id));
  if (!isUndo && mustBeAwaited(cursorOf(t, task), task)) {
    // What the attempt brings about is undone, since the step goes on with another result.
    return standIn(t, dropTask(cursorOf(t, task), reason, "CANCELLED"));
  }
  if (task.state === "RUNNING") return closeExecution(t, task, "CANCELLED", {}, reason);
  return task.state === "RETRY_WAIT" ? moveTask(t, task, "PLANNED") : task;
}

/** For the steps whose result Waybill would have made itself. */
function usualResult(t: Transition, task: TaskRow): unknown {
  const type = resultTypeOf(t.release(task), task);
  if (task.kind === "SEND") return sendResult(t, task.detail.deliveryId!, null);
  const isTimed = task.kind === "SLEEP" || (task.kind === "WAIT" && type?.kind === "Instant");
  if (isTimed) return msToInstant(t.now);
  if (!type || type.kind === "optional") return null;
  throw new Refusal("BAD_USER_INPUT", `result: \`${task.step}\` needs one`, ["result"]);
}
