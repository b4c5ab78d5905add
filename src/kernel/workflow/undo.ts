import type { DoNode } from "../../ir/node.js";
import type { Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { Undo } from "../frames.js";
import { branchesOf, positionOfFan } from "../paths/branches.js";
import { capture, keysOf, lineageOf, type PathCursor } from "../paths/cursor.js";
import type { Id } from "../rows.js";
import type { Transition } from "../transition/transition.js";

/** Remembers how to undo a step. With no result yet, it is awaited. */
export function addUndo(
  cursor: PathCursor<DoNode>,
  outcome: { result: Value } | { taskId: Id },
): Undo {
  const { t, path, position } = cursor;
  const id = t.newId();
  const values = capture(cursor, position.at.undo!);
  return t.put("frames", {
    kind: "undo",
    id,
    live: true,
    workflowId: path.workflowId,
    parent: path.id,
    step: position.id,
    keys: keysOf(cursor),
    order: id,
    ...("result" in outcome
      ? { status: "pending", values: { ...values, [position.id]: outcome.result } }
      : { status: "awaited", values, taskId: outcome.taskId }),
  });
}

function undosOf(t: Transition, pathId: Id): Undo[] {
  return t.state.children(pathId).filter((child) => child.kind === "undo");
}

export function handUndos(t: Transition, from: Id, parent: Id): void {
  for (const undo of undosOf(t, from)) t.put("frames", { ...undo, parent });
}

export function makeUndosDue(t: Transition, pathId: Id): void {
  const undos = undosOf(t, pathId);
  for (const undo of undos) t.put("frames", { ...undo, status: "due" });
  if (undos[0]) t.agenda.add({ do: "unwind", id: undos[0].workflowId });
}

export function makeUndoDue(t: Transition, undo: Undo): void {
  t.put("frames", { ...undo, status: "due" });
  t.agenda.add({ do: "unwind", id: undo.workflowId });
}

export function forgetUndos(t: Transition, pathId: Id): void {
  for (const undo of undosOf(t, pathId)) t.drop(undo);
}

/** Undoes what has succeeded on this path, or beside it for a reminder, and waits for that. */
export function compensate({ t, path }: PathCursor): void {
  makeUndosDue(t, path.id);
  if (path.role === "reminder") makeUndosDue(t, path.parent);
  t.put("frames", patched(path, { status: "compensating" }));
  t.agenda.add({ do: "unwind", id: path.workflowId });
}

/**
 * Makes final what came before a cursor on its path: in the paths around it, and in the branches
 * that they need. With `siblings`, also in every branch beside them that has succeeded.
 */
export function makeFinal(cursor: PathCursor, { siblings = false } = {}): void {
  const { t } = cursor;
  for (const path of lineageOf(t, cursor.path)) {
    forgetUndos(t, path.id);
    const fan = t.state.frame("fan", path.parent);
    if (!fan) continue;
    const { over } = positionOfFan(cursor, fan).at;
    const needed = new Set([path.name]);
    const branches = over.kind === "branches" ? over.branches : [];
    for (const name of needed) {
      for (const need of branches.find((branch) => branch.name === name)?.needs ?? [])
        needed.add(need);
    }
    if (!siblings && needed.size === 1) continue;
    for (const branch of branchesOf(cursor, fan)) {
      const isFinal = branch.status === "succeeded" && (siblings || needed.has(branch.name));
      if (isFinal) forgetUndos(t, branch.id);
    }
  }
}

/** The undo has run, or its step's awaited result never came. */
export function dropUndo(t: Transition, id: Id): void {
  const undo = t.state.frame("undo", id)!;
  t.drop(undo);
  t.agenda.add({ do: "unwind", id: undo.workflowId });
}

export function undoAwaited(t: Transition, id: Id, result: Value): void {
  const { taskId: _, ...undo } = t.state.frame("undo", id)!;
  const values = { ...undo.values, [undo.step]: result };
  t.put("frames", { ...undo, values, status: "due", order: t.newId() });
  t.agenda.add({ do: "unwind", id: undo.workflowId });
}
