import type { DoNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { scopeAt, type PathCursor } from "../paths/cursor.js";
import type { Time } from "../rows.js";
import { tryOrUndo } from "../transition/scope.js";
import { moveTask, taskAt } from "./task-row.js";

/** As of the moment at which the step opened. Throws an `EvaluationError`. */
export function priorityAt(cursor: PathCursor<DoNode>, since: Time): number {
  const { priority } = cursor.position.at;
  if (!priority) return 0;
  const value = scopeAt(cursor).asOf(since).evaluate<number | null>(priority);
  // A test before the step may have shown a fact not to be null, which need not have stayed so.
  if (value === null) throw new EvaluationError("the priority is null");
  return value;
}

/** One that can no longer be worked out stays as it was. */
export function followPriority(cursor: PathCursor<DoNode>): void {
  const { t, path } = cursor;
  const task = taskAt(cursor);
  if (task.endedAt !== null) return;
  const mark = t.mark();
  let { priority } = task.detail;
  tryOrUndo(t, () => (priority = priorityAt(cursor, path.open!.since) || undefined));
  // The decisions that it called are audited only if they have changed it.
  if (priority === task.detail.priority) t.rollBack(mark);
  else moveTask(t, task, task.state, { detail: { priority }, audit: { priority: priority ?? 0 } });
}
