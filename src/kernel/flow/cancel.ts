import type { DoNode, FanNode } from "../../ir/node.js";
import type { Fields } from "../../values/value.js";
import type { Path } from "../frames.js";
import { releaseHolds } from "../holds.js";
import { dropTask } from "../steps/drop.js";
import { noteFan, noteLoopsLeft } from "./blocks.js";
import { cursorAt, type Cursor, type Flow, type StepCursor } from "./cursor.js";
import { closeFan, dropFan } from "./join.js";
import { makeUndosDue } from "./undo.js";

/** Ends an open step without a result of its own. The path is left for the caller to move. */
export function cancelStep(cursor: StepCursor, why: string, { timedOut = false } = {}): Fields {
  const { t, path } = cursor;
  const fan = t.state.frame("fan", path.open!.child);
  if (fan) {
    noteFan(cursor, fan, "CANCELLED");
    return closeFan(cursor as Cursor<FanNode>, fan, why, false);
  }
  dropTask(cursor as Cursor<DoNode>, why, timedOut ? "CANCELLED" : "SUCCEEDED");
  return {};
}

/** Stops what a path is doing, and its reminders. Its undos, and branches that it kept, remain. */
export function stopPath(flow: Flow, path: Path, why: string): void {
  const { t } = flow;
  noteLoopsLeft(flow, path, "CANCELLED");
  if (path.status === "open") cancelStep(cursorAt(t, path.id), why);
  if (path.status === "held") releaseHolds(t, path.id, why);
  for (const child of t.state.children(path.id)) {
    if (child.kind === "path") cancelPath(flow, child, why);
  }
}

export function cancelKept(flow: Flow, path: Path, why: string): void {
  for (const child of flow.t.state.children(path.id)) {
    if (child.kind === "fan") dropFan(flow, child, why);
  }
}

/** Removes a branch or a reminder with all that is under it, and undoes what it did. */
export function cancelPath(flow: Flow, path: Path, why: string): void {
  stopPath(flow, path, why);
  cancelKept(flow, path, why);
  makeUndosDue(flow.t, path.id);
  flow.t.drop(path);
}
