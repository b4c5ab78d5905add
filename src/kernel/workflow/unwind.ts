import type { DoNode } from "../../ir/node.js";
import { isStep } from "../../ir/tree.js";
import type { Undo } from "../frames.js";
import {
  cursorAt,
  resumeAt,
  rootOf,
  runOf,
  scopeIn,
  sourceOf,
  type WorkflowRun,
} from "../paths/cursor.js";
import type { Id, TaskRow } from "../rows.js";
import { cancelTaskRow } from "../tasks/cancel-task.js";
import { openSkillTask } from "../tasks/skill-task.js";
import { hold, refreshStates, releaseHolds } from "../transition/holds.js";
import { tryOrUndo } from "../transition/scope.js";
import type { Transition } from "../transition/transition.js";
import { stopPath } from "./cancel.js";
import { closeWorkflow } from "./close.js";
import { dropUndo, forgetUndos, makeUndosDue } from "./undo.js";

/**
 * Starts a workflow's next undo, as they run one at a time, last to succeed first. With none left,
 * lets `compensate` go on, and a workflow whose end is decided end.
 */
export function unwind(t: Transition, workflowId: Id): void {
  if (!t.state.tables.workflows.has(workflowId)) return;
  const run = runOf(t, workflowId);
  const { ending, undoes } = run.workflow.progress;
  const root = ending && rootOf(run);
  const keepsBranches = root && t.state.children(root.id).some((child) => child.kind === "fan");
  if (root && !keepsBranches) {
    stopPath(run, root, "its workflow has ended");
    if (undoes) makeUndosDue(t, root.id);
    else forgetUndos(t, root.id);
  }

  const next = t.state.indexes.nextUndo(workflowId);
  if (next === undefined) {
    for (const id of t.state.indexes.named.list(workflowId)) {
      const cursor = cursorAt(t, id);
      // A path that waits at a step has been rewound to it.
      resumeAt(cursor, isStep(cursor.position.at) ? cursor.position : cursor.position.next);
    }
    if (root && !keepsBranches) return closeWorkflow(run);
  } else if (t.state.frame("undo", next)!.status === "due") {
    startUndo(run, t.state.frame("undo", next)!);
  }
  if (ending)
    refreshStates(t, { processId: run.workflow.processId, workflowId }, run.workflow.reason);
}

function startUndo(run: WorkflowRun, undo: Undo): void {
  const { t, workflow } = run;
  const problem = tryOrUndo(t, () => openUndoTask(run, undo));
  if (problem === undefined) return;
  t.put("frames", { ...undo, status: "started" });
  const why = `${workflow.workflow} is held at the undo of \`${undo.step}\`: ${problem}`;
  hold(t, sourceOf(run), undo.id, { on: "undo", id: undo.id }, why);
}

export function openUndoTask(run: WorkflowRun, undo: Undo, parent?: TaskRow): TaskRow {
  const node = run.plan.steps.get(undo.step)!.at as DoNode;
  const site = { run, step: undo.step, frameId: undo.id, keys: undo.keys, parent, isUndo: true };
  const task = openSkillTask(
    site,
    scopeIn(run, undo, () => undo.keys),
    node.undo!,
  );
  run.t.put("frames", { ...undo, status: "started", taskId: task.id });
  return task;
}

/** Gives up on all that a workflow has left to undo. */
export function skipUndos(t: Transition, workflowId: Id, why: string): void {
  if (!t.state.tables.workflows.has(workflowId)) return;
  if (t.agenda.isDropping) return t.agenda.add({ do: "skipUndos", id: workflowId, why });
  forgetUndos(t, rootOf(runOf(t, workflowId)).id);
  for (let id; (id = t.state.indexes.nextUndo(workflowId)) !== undefined;) {
    const { taskId } = t.state.frame("undo", id)!;
    const task = taskId === undefined ? undefined : t.state.tables.tasks.get(taskId);
    if (task) cancelTaskRow(t, task, why);
    releaseHolds(t, id, why);
    dropUndo(t, id);
  }
}
