import type { DoNode } from "../../ir/node.js";
import type { PathCursor } from "../paths/cursor.js";
import type { TaskRow } from "../rows.js";
import { cancelTaskRow } from "../tasks/cancel-task.js";
import { moveTask, taskAt } from "../tasks/task-row.js";
import { releaseHolds } from "../transition/holds.js";
import type { Transition } from "../transition/transition.js";
import { addUndo, dropUndo } from "./undo.js";

/**
 * Takes an open step's task off its path. One with an `undo` is never dropped in mid-attempt:
 * its result is awaited, the task ends in the state `end`, and the undo runs.
 */
export function dropTask(
  cursor: PathCursor<DoNode>,
  why: string,
  end: "SUCCEEDED" | "CANCELLED",
  held = false,
): TaskRow {
  const { t } = cursor;
  const task = taskAt(cursor);
  if (task.detail.doomed) {
    releaseHolds(t, task.id, why);
    return moveTask(t, task, task.state, { held });
  }
  if (!mustBeAwaited(cursor, task)) return cancelTaskRow(t, task, why, held);
  releaseHolds(t, task.id, why);
  const doomed = { undoId: addUndo(cursor, { taskId: task.id }).id, end };
  const audit = { reason: why, awaited: true };
  return moveTask(t, task, task.state, { held, detail: { doomed, listens: undefined }, audit });
}

export function mustBeAwaited({ position }: PathCursor<DoNode>, task: TaskRow): boolean {
  return position.at.undo !== undefined && isInFlight(task);
}

/** Whether it may be having its effect now, or had it in an attempt that was lost. */
function isInFlight({ kind, state, detail }: TaskRow): boolean {
  if (kind === "SEND") return state === "WAITING_INPUT";
  return (
    state === "RUNNING" || (state === "PLANNED" && detail.executions?.at(-1)?.state === "LOST")
  );
}

/** A step that was dropped in mid-attempt has no result, and so nothing to undo. */
export function giveUp(t: Transition, task: TaskRow, error: string): void {
  moveTask(t, task, "CANCELLED", { detail: { error } });
  dropUndo(t, task.detail.doomed!.undoId);
}
