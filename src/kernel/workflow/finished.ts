import type { Fields } from "../../values/value.js";
import { branchesOf } from "../paths/branches.js";
import { lookUp, valuesOf, withNotes, type PathCursor } from "../paths/cursor.js";

/**
 * A migration may put a step that has finished ahead of its path, or into a branch beside it. It
 * must not run twice, so the path takes over the values that it left.
 */
export function valuesLeftBy(cursor: PathCursor): Fields | undefined {
  const { t, workflow, path, position } = cursor;
  if (!workflow.progress.finished?.includes(position.id)) return undefined;
  const fan = t.state.frame("fan", path.parent);
  const beside = fan && !fan.items ? branchesOf(cursor, fan) : [];
  const holder = [path, ...beside].find(
    (it) => it.status !== "failed" && (lookUp(t, it, position.id) ?? null) !== null,
  );
  return holder && valuesOf(t, holder, withNotes(position.id));
}
