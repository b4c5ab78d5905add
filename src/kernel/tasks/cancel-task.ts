import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { ExecutionState, TaskRow } from "../rows.js";
import { releaseHolds } from "../transition/holds.js";
import { Transition } from "../transition/transition.js";
import { currentExecution, withExecution } from "./lease.js";
import { moveTask } from "./task-row.js";

export interface Metadata {
  readonly executor?: string | undefined;
  readonly model?: Value | undefined;
}

/** The task with its attempt ended, for the caller to move. */
export function closeExecution(
  t: Transition,
  task: TaskRow,
  state: ExecutionState,
  { executor, model }: Metadata,
  error?: string,
): TaskRow {
  const current = currentExecution(task);
  t.ended.push(current.token);
  const end = {
    state,
    executor: executor ?? current.executor,
    endedAt: t.now,
    error,
    model,
  };
  const executions = withExecution(task, end);
  return patched(task, { detail: patched(task.detail, { executions }) });
}

/** A held task has ended already, and only stops being held. */
export function cancelTaskRow(t: Transition, task: TaskRow, why: string, held = false): TaskRow {
  const reason = cleanText(why);
  releaseHolds(t, task.id, reason);
  if (task.endedAt !== null) return moveTask(t, task, task.state, { held, audit: { reason } });
  const closed = task.state === "RUNNING" ? closeExecution(t, task, "CANCELLED", {}, reason) : task;
  return moveTask(t, closed, "CANCELLED", { held, audit: { reason } });
}
