import type { DoNode } from "../../ir/node.js";
import type { Value } from "../../values/value.js";
import type { Undo } from "../frames.js";
import { hold, refreshStates, releaseHolds } from "../holds.js";
import type { Id, TaskRow } from "../rows.js";
import { tryOrUndo } from "../scope.js";
import { cancelTaskRow } from "../steps/drop.js";
import { openSkillTask } from "../steps/task.js";
import type { Transition } from "../transition.js";
import { stopPath } from "./cancel.js";
import { cursorAt, flowOf, resumeAt, scopeIn, sourceOf, type Flow } from "./cursor.js";
import { forgetUndos, makeUndosDue } from "./undo.js";
import { closeWorkflow, rootOf } from "./workflow.js";

/**
 * Starts a workflow's next undo, as they run one at a time, last to succeed first. With none left,
 * lets `compensate` go on, and a workflow whose end is decided end.
 */
export function unwind(t: Transition, workflowId: Id): void {
  if (!t.state.tables.workflows.has(workflowId)) return;
  const flow = flowOf(t, workflowId);
  const { ending, undoes } = flow.workflow.progress;
  const root = ending && rootOf(flow);
  const keepsBranches = root && t.state.children(root.id).some((child) => child.kind === "fan");
  if (root && !keepsBranches) {
    stopPath(flow, root, "its workflow has ended");
    if (undoes) makeUndosDue(t, root.id);
    else forgetUndos(t, root.id);
  }

  const next = t.state.indexes.nextUndo(workflowId);
  if (next === undefined) {
    for (const id of t.state.indexes.named.list(workflowId)) {
      const cursor = cursorAt(t, id);
      resumeAt(cursor, cursor.place.next);
    }
    if (root && !keepsBranches) return closeWorkflow(flow);
  } else if (t.state.frame("undo", next)!.status === "due") {
    startUndo(flow, t.state.frame("undo", next)!);
  }
  if (ending)
    refreshStates(t, { processId: flow.workflow.processId, workflowId }, flow.workflow.reason);
}

function startUndo(flow: Flow, undo: Undo): void {
  const { t, workflow } = flow;
  const problem = tryOrUndo(t, () => openUndoTask(flow, undo));
  if (problem === undefined) return;
  t.put("frames", { ...undo, status: "started" });
  const why = `${workflow.workflow} is held at the undo of \`${undo.step}\`: ${problem}`;
  hold(t, sourceOf(flow), undo.id, { on: "undo", id: undo.id }, why);
}

export function openUndoTask(flow: Flow, undo: Undo, parent?: TaskRow): TaskRow {
  const node = flow.plan.steps.get(undo.step)!.at as DoNode;
  const site = { flow, step: undo.step, frameId: undo.id, keys: undo.keys, parent, isUndo: true };
  const task = openSkillTask(
    site,
    scopeIn(flow, undo, () => undo.keys),
    node.undo!,
  );
  flow.t.put("frames", { ...undo, status: "started", taskId: task.id });
  return task;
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

/** Gives up on all that a workflow has left to undo. */
export function skipUndos(flow: Flow, why: string): void {
  const { t, workflow } = flow;
  forgetUndos(t, rootOf(flow).id);
  for (let id; (id = t.state.indexes.nextUndo(workflow.id)) !== undefined;) {
    const { taskId } = t.state.frame("undo", id)!;
    const task = taskId === undefined ? undefined : t.state.tables.tasks.get(taskId);
    if (task) cancelTaskRow(t, task, why);
    releaseHolds(t, id, why);
    dropUndo(t, id);
  }
}
