import type { DoNode } from "../../ir/node.js";
import { cleanText } from "../../values/text.js";
import type { Cursor } from "../flow/cursor.js";
import { addUndo } from "../flow/undo.js";
import { releaseHolds } from "../holds.js";
import type { TaskRow } from "../rows.js";
import type { Transition } from "../transition.js";
import { close } from "./attempt.js";
import { moveTask } from "./task-row.js";

/**
 * Takes an open step's task out of its flow. One with an `undo` is never dropped in mid-attempt:
 * its result is awaited, the task ends in the state `end`, and the undo runs.
 */
export function dropTask(
  cursor: Cursor<DoNode>,
  why: string,
  end: "SUCCEEDED" | "CANCELLED",
  held = false,
): TaskRow {
  const { t, path, place } = cursor;
  const task = t.state.tables.tasks.get(path.open!.child)!;
  if (task.detail.doomed) {
    releaseHolds(t, task.id, why);
    return moveTask(t, task, task.state, { held });
  }
  if (!place.at.undo || !isInFlight(task)) return cancelTaskRow(t, task, why, held);
  releaseHolds(t, task.id, why);
  const doomed = { undoId: addUndo(cursor, { taskId: task.id }).id, end };
  const audit = { reason: why, awaited: true };
  return moveTask(t, task, task.state, { held, detail: { doomed, listens: undefined }, audit });
}

/** Whether it may be having its effect now, or had it in an attempt that was lost. */
function isInFlight({ kind, state, detail }: TaskRow): boolean {
  if (kind === "SEND") return state === "WAITING_INPUT";
  return (
    state === "RUNNING" || (state === "PLANNED" && detail.executions?.at(-1)?.state === "LOST")
  );
}

/** A held task has ended already, and only stops being held. */
export function cancelTaskRow(t: Transition, task: TaskRow, why: string, held = false): TaskRow {
  const reason = cleanText(why);
  releaseHolds(t, task.id, reason);
  if (task.endedAt !== null) return moveTask(t, task, task.state, { held, audit: { reason } });
  const closed = task.state === "RUNNING" ? close(t, task, "CANCELLED", {}, reason) : task;
  return moveTask(t, closed, "CANCELLED", { held, audit: { reason } });
}
