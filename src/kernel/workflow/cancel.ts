import type { Fan, Path } from "../frames.js";
import { positionOfFan } from "../paths/branches.js";
import {
  argumentAt,
  capture,
  closeAlertsOf,
  cursorAt,
  rootOf,
  type WorkflowRun,
} from "../paths/cursor.js";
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

/**
 * Ends a fan with all that still runs in it. An `each` may have more branches than one transition
 * can end. The next transitions then end the rest, before anything else moves.
 */
export function dropFan(run: WorkflowRun, fan: Fan, why: string): void {
  const { t } = run;
  for (let id; (id = t.state.indexes.children.oldest(fan.id)) !== undefined; t.branchesToDrop--) {
    if (fan.items && t.branchesToDrop <= 0) return dropLater(run, fan, why);
    cancelPath(run, t.state.frame("path", id)!, why);
  }
  t.drop(fan);
  t.agenda.add({ do: "unwind", id: fan.workflowId });
}

/** The paths around it may end first, so the root keeps it, with the values that undos may read. */
function dropLater(run: WorkflowRun, fan: Fan, why: string): void {
  const { t } = run;
  t.agenda.add({ do: "drop", id: fan.id, why });
  const parent = rootOf(run).id;
  if (fan.kept && fan.parent === parent) return;
  const around = cursorAt(t, fan.parent);
  const copied = fan.kept?.values ?? capture(around, positionOfFan(run, fan).at);
  const values = Object.fromEntries(
    Object.entries(copied).map(([name, value]) => {
      const argument = argumentAt(t, around.path, name);
      return [name, argument === undefined ? value : argument];
    }),
  );
  t.put("frames", { ...fan, parent, kept: { values, timers: [] } });
}
