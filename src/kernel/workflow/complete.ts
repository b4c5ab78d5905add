import type { Fields } from "../../values/value.js";
import { cursorAt, lineageOf, sourceOf, type PathCursor } from "../paths/cursor.js";
import { stopPath } from "./cancel.js";
import { endPath, handOverRunning } from "./end-path.js";
import { makeFinal } from "./undo.js";
import { closeSoon, decideEnd } from "./workflow.js";

export function handOff(cursor: PathCursor, outcome: string, output: Fields): void {
  const { t, workflow } = cursor;
  makeFinal(cursor);
  const { workflow: name, processId: id } = workflow;
  t.emit("WORKFLOW_HANDED_OFF", sourceOf(cursor), { workflow: name, outcome, output });
  t.agenda.add({ do: "report", id, workflow: name, outcome, value: output });
}

export function completeWorkflow(cursor: PathCursor, outcome: string, output: Fields): void {
  const { t, workflow } = cursor;
  makeFinal(cursor, { siblings: true });
  const lineage = lineageOf(t, cursor.path);
  const root = lineage.pop()!;
  for (const path of lineage) handOverRunning(t, path.id, root.id);
  if (!workflow.progress.ending) decideEnd(cursor, "COMPLETED", { outcome, output }, false);
  // A branch that was kept is still there: it ends, and the others run on.
  for (const { id } of lineage.toReversed()) {
    if (!t.state.frame("path", id)) continue;
    const kept = cursorAt(t, id);
    stopPath(kept, kept.path, "its workflow completed");
    endPath(kept, "succeeded");
  }
  closeSoon(t, workflow.id);
}
