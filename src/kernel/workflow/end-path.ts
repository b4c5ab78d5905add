import { patched } from "../state/patched.js";
import type { Failure, Path, PathEnd } from "../frames.js";
import { noteLoopsLeft } from "../paths/blocks.js";
import { cursorAt, isCallBody, type PathCursor } from "../paths/cursor.js";
import type { Id } from "../rows.js";
import type { Transition } from "../transition/transition.js";
import { cancelKept, cancelPath, stopPath } from "./cancel.js";
import { handUndos, makeUndosDue } from "./undo.js";
import { failWorkflow } from "./workflow.js";

/** Ends a branch or a reminder. What still runs beside it goes to the path around it. */
export function endPath(
  cursor: PathCursor,
  status: PathEnd,
  { yielded, error }: Omit<NonNullable<Path["ended"]>, "version"> = {},
): void {
  const { t, path } = cursor;
  noteLoopsLeft(cursor, path, "SUCCEEDED");
  const fan = t.state.frame("fan", path.parent);
  const around = fan?.parent ?? path.parent;
  const isUndone = status === "failed" || fan?.kept?.undo === true;
  handOverRunning(t, path.id, around, isUndone);
  if (isUndone) makeUndosDue(t, path.id);
  else if (!fan || fan.kept) handUndos(t, path.id, around);
  if (!fan) return t.drop(path);

  const values = fan.items || fan.arguments ? {} : path.values;
  const ended = { version: t.version, yielded, error };
  t.put("frames", patched(path, { status, values, open: undefined, ended }));
  t.agenda.add({ do: "join", id: fan.id });
}

/** Moves a path's reminders, and the branches that it kept, to another path. */
export function handOverRunning(t: Transition, from: Id, parent: Id, isUndone = false): void {
  for (const child of t.state.children(from)) {
    if (child.kind === "path") t.put("frames", patched(child, { parent }));
    if (child.kind !== "fan" || !child.kept) continue;
    t.put("frames", { ...child, parent, kept: { ...child.kept, ...(isUndone && { undo: true }) } });
  }
}

/** `fail` ends its branch or call, or else the workflow. `undo` overrides the policy `fail`. */
export function failPath(cursor: PathCursor, error: Failure, { undo = false } = {}): void {
  const { t, path } = cursor;
  noteLoopsLeft(cursor, path, "FAILED");
  switch (path.role) {
    case "root":
      return failWorkflow(cursor, error.text, undo || cursor.plan.workflow.onFailure !== "fail");
    case "branch":
      stopPath(cursor, path, error.text);
      if (isCallBody(t, path)) cancelKept(cursor, path, error.text);
      return endPath(cursor, "failed", { error });
    case "reminder":
      cancelPath(cursor, path, error.text);
      return failPath(cursorAt(t, path.parent), error, { undo });
  }
}
