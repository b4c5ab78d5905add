import type { Value } from "../../values/value.js";
import { cursorAt, isCallBody, lineageOf, type PathCursor } from "../paths/cursor.js";
import { cancelKept, stopPath } from "./cancel.js";
import { endPath } from "./end-path.js";
import { handUndos, makeUndosDue } from "./undo.js";

/**
 * Ends the nearest call. What led to the `return` stands, as do the branches beside it that have
 * succeeded, and their undos go to the caller. What still runs is cancelled and undone.
 */
export function returnFromCall(cursor: PathCursor, value: Value): void {
  const { t } = cursor;
  const lineage = lineageOf(t, cursor.path);
  const body = lineage.find((path) => isCallBody(t, path))!;
  for (const path of lineage) {
    const why = "its flow has returned";
    stopPath(cursor, path, why);
    cancelKept(cursor, path, why);
    if (path === body) break;
    if (t.state.frame("fan", path.parent)?.kept?.undo) makeUndosDue(t, path.id);
    else handUndos(t, path.id, body.id);
    t.drop(path);
  }
  endPath(cursorAt(t, body.id), "succeeded", { yielded: value });
}
