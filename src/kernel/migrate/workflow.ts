import { versionOf } from "../../ir/release.js";
import { own } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";
import type { Fan, Frame, Path, Undo } from "../frames.js";
import { cursorAt } from "../paths/cursor.js";
import { planOf } from "../paths/plan.js";
import type { Id, WorkflowRow } from "../rows.js";
import { byAge } from "../state/case-state.js";
import { hasEnded } from "../state/indexes.js";
import { noteFinishedSteps } from "./finished.js";
import { movePath, moveUndo } from "./frames.js";
import { block, type Move, type WorkflowMove } from "./move.js";
import { renamerWithin } from "./names.js";
import { readSteps, reworkKeptFan, reworkPath } from "./open-steps.js";
import { moveUndoTask } from "./tasks.js";
import { carryValue, carryValues } from "./values.js";

/** Undefined, with a blocker, if the target release has no workflow to match. */
export function planWorkflowMove(
  move: Move,
  row: Pick<WorkflowRow, "workflow" | "release">,
): WorkflowMove | undefined {
  const { t, to, command } = move;
  const from = t.release(row);
  const oldPlan = planOf(from, row.workflow);
  const name = move.renameTop(row.workflow) ?? "";
  const found = to.linked.find("workflow", name) ?? to.linked.find("router", name);
  const newPlan = found && planOf(to, name);
  if (newPlan?.workflow.caseType !== oldPlan.workflow.caseType) {
    const why = `${row.workflow} is live, and the new release has no workflow of that name`;
    move.blockers.add(
      "WORKFLOW_UNMATCHED",
      row.workflow,
      `${why}; if it was renamed, give the rename`,
    );
    return undefined;
  }
  const rename = renamerWithin(command.renames, oldPlan.workflow, name);
  return { ...move, from, oldPlan, newPlan, rename, readings: new Map() };
}

export function moveWorkflow(
  instanceMove: Move,
  workflow: WorkflowRow,
  frames: readonly Frame[],
): void {
  const move = planWorkflowMove(instanceMove, workflow);
  if (!move) return;
  const { t } = move;
  const paths = frames.filter((it): it is Path => it.kind === "path" && !hasEnded(it));
  for (const { id } of paths) move.readings.set(id, readSteps(cursorAt(t, id), move.rename));

  const blockersBefore = move.blockers.added;
  t.put("workflows", movedRow(move, workflow));
  movePath(move, t.state.children(workflow.id)[0] as Path);
  const undos = byAge(frames.filter((it) => it.kind === "undo"));
  for (const undo of undos) if (undo.status !== "pending") moveUndo(move, undo);
  // A path that found no place cannot be evaluated.
  if (move.blockers.added > blockersBefore) return;

  for (const [id, reading] of move.readings) reworkPath(move, id, reading);
  for (const { id } of undos) moveUndoTask(move, t.state.frame("undo", id)!);
  for (const fan of frames.filter((it) => it.kind === "fan")) reworkKeptFan(move, fan.id);
  // Steps that have moved into a flow stand on a new path.
  const ids = new Set([...frames.map(({ id }) => id), ...move.readings.keys()]);
  const moved = [...ids].flatMap((id) => t.state.frame("path", id) ?? []);
  noteFinishedSteps(move, workflow.id, moved);
}

function movedRow(move: WorkflowMove, workflow: WorkflowRow): WorkflowRow {
  const { to, newPlan } = move;
  const { name, owner: role } = newPlan.workflow;
  const { progress } = workflow;
  return {
    ...workflow,
    workflow: name,
    workflowVersion: versionOf(to, progress.routing ? "router" : "workflow", name),
    release: to.number,
    role,
    roleVersion: versionOf(to, "role", role),
    ...(workflow.outcome !== null && !progress.routing && movedOutcome(move, workflow)),
    progress: {
      ...progress,
      input: carryInput(move, progress.input),
      tokenNames: tokenNames(move, workflow),
    },
  };
}

export function carryInput(move: WorkflowMove, input: Fields): Fields {
  const defaults = move.newPlan.workflow.parameters
    .filter((it) => it.default !== undefined || it.type.kind === "optional")
    .map((it) => [it.name, it.default ?? null] as const);
  return { ...Object.fromEntries(defaults), ...carryValues(move, input) };
}

/** For a workflow that has completed and has yet to tell its process. */
function movedOutcome(move: WorkflowMove, { outcome: old, output }: WorkflowRow) {
  const outcome = move.rename(old!) ?? old!;
  const [written, read] = [move.oldPlan, move.newPlan].map(({ workflow }, index) =>
    workflow.outcomes.find(({ name }) => name === (index === 0 ? old : outcome)),
  );
  if (!read) {
    block(
      move,
      "OUTCOME_UNMATCHED",
      outcome,
      "it is ending with this outcome, which the new version lacks",
    );
    return {};
  }
  const [from, to] = [written!, read].map(({ fields }) => ({ kind: "struct", fields }) as const);
  return { outcome, output: carryValue(move, outcome, output, [from!], [to!]) };
}

/** A token may be in a partner's hands before its wait opens, so a renamed wait keeps its own. */
function tokenNames(move: WorkflowMove, { progress }: WorkflowRow): Record<string, string> {
  const names = new Map<string, string>();
  for (const old of move.oldPlan.steps.keys()) {
    const name = move.rename(old);
    if (name !== undefined) names.set(name, own(progress.tokenNames, old) ?? old);
  }
  const taken = new Set(names.values());
  for (const name of move.newPlan.steps.keys()) {
    if (!names.has(name) && taken.has(name)) names.set(name, `${name} ${move.t.version}`);
  }
  return Object.fromEntries([...names].filter(([name, token]) => name !== token));
}

export function framesByWorkflow({ t }: Move): Map<Id, Frame[]> {
  const frames = new Map<Id, Frame[]>();
  for (const frame of t.state.tables.frames.values()) {
    if (!isOfWorkflow(frame)) continue;
    const list = frames.get(frame.workflowId);
    if (list) list.push(frame);
    else frames.set(frame.workflowId, [frame]);
  }
  return frames;
}

/** The frames that name a workflow's steps, and so move with it. A hold moves with its process. */
function isOfWorkflow(frame: Frame): frame is Path | Fan | Undo {
  switch (frame.kind) {
    case "path":
    case "fan":
    case "undo":
      return true;
    case "hold":
    case "relay":
    case "ticker":
    case "forward":
    case "album":
    case "submission":
    case "attachments":
      return false;
  }
}
