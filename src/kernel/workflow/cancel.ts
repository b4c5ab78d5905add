import type { Fan, Path } from "../frames.js";
import { branchesOf } from "../paths/branches.js";
import { closeAlertsOf, cursorAt, type WorkflowRun } from "../paths/cursor.js";
import { kindAt, stepsOpenAt } from "../paths/step-kind.js";
import { releaseHolds } from "../transition/holds.js";
import { makeUndosDue } from "./undo.js";

/** Stops what a path is doing, and its reminders. Its undos, and branches that it kept, remain. */
export function stopPath(run: WorkflowRun, path: Path, why: string): void {
  const { t } = run;
  if (path.status === "open" || path.loops) {
    for (const step of stepsOpenAt(cursorAt(t, path.id))) kindAt(step).cancel(step, why, false);
  }
  closeAlertsOf(t, path);
  if (path.status === "held") releaseHolds(t, path.id, why);
  for (const child of t.state.children(path.id)) {
    if (child.kind === "path") cancelPath(run, child, why);
  }
}

export function cancelKept(run: WorkflowRun, path: Path, why: string): void {
  for (const child of run.t.state.children(path.id)) {
    if (child.kind === "fan") dropFan(run, child, why);
  }
}

/** Removes a branch or a reminder with all that is under it, and undoes what it did. */
export function cancelPath(run: WorkflowRun, path: Path, why: string): void {
  stopPath(run, path, why);
  cancelKept(run, path, why);
  makeUndosDue(run.t, path.id);
  run.t.drop(path);
}

/** Ends a fan with all that still runs in it. */
export function dropFan(run: WorkflowRun, fan: Fan, why: string): void {
  for (const branch of branchesOf(run, fan)) cancelPath(run, branch, why);
  run.t.drop(fan);
  run.t.agenda.add({ do: "unwind", id: fan.workflowId });
}
