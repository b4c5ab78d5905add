import type { DoNode } from "../../ir/node.js";
import type { Value } from "../../values/value.js";
import { pathWith } from "../copies.js";
import type { Path, Undo } from "../frames.js";
import type { Id } from "../rows.js";
import type { Transition } from "../transition.js";
import { capture, keysOf, type Cursor } from "./cursor.js";
import { branchesOf, placeOfFan } from "./fan.js";

/** Remembers how to undo a step. With no result yet, it is awaited. */
export function addUndo(cursor: Cursor<DoNode>, outcome: { result: Value } | { taskId: Id }): Undo {
  const { t, path, place } = cursor;
  const id = t.newId();
  const values = capture(cursor, place.at.undo!);
  return t.put("frames", {
    kind: "undo",
    id,
    live: true,
    workflowId: path.workflowId,
    parent: path.id,
    step: place.id,
    keys: keysOf(cursor),
    order: id,
    ...("result" in outcome
      ? { status: "pending", values: { ...values, [place.id]: outcome.result } }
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

export function forgetUndos(t: Transition, pathId: Id): void {
  for (const undo of undosOf(t, pathId)) t.drop(undo);
}

/** Undoes what has succeeded on this path, or beside it for a reminder, and waits for that. */
export function compensate({ t, path }: Cursor): void {
  makeUndosDue(t, path.id);
  if (path.role === "reminder") makeUndosDue(t, path.parent);
  t.put("frames", pathWith(path, { status: "compensating" }));
  t.agenda.add({ do: "unwind", id: path.workflowId });
}

/** A path and those that it runs within, innermost first. */
export function lineageOf(t: Transition, path: Path): Path[] {
  if (path.role === "root") return [path];
  const parent = t.state.frame("fan", path.parent)?.parent ?? path.parent;
  return [path, ...lineageOf(t, t.state.frame("path", parent)!)];
}

/**
 * Makes final what came before a cursor on its path: in the paths around it, and in the branches
 * that they need. With `siblings`, also in every branch beside them that has succeeded.
 */
export function makeFinal(cursor: Cursor, { siblings = false } = {}): void {
  const { t } = cursor;
  for (const path of lineageOf(t, cursor.path)) {
    forgetUndos(t, path.id);
    const fan = t.state.frame("fan", path.parent);
    if (!fan) continue;
    const { over } = placeOfFan(cursor, fan).at;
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
