import type { DoNode, FanNode, StepNode } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { STEP_NOTES, stepOfNote } from "../../ir/step-names.js";
import { own } from "../../values/fields.js";
import type { Fields, Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import { derive } from "../state/digest.js";
import type { Fan, Path, Undo } from "../frames.js";
import type { LinkedRelease } from "../outcome.js";
import type { Id, Attribution, TaskRow, WorkflowRow } from "../rows.js";
import { resolveAlert } from "../transition/alerts.js";
import { CaseScope } from "../transition/scope.js";
import { workflowSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { planOf, type Instruction, type Position, type WorkflowPlan } from "./plan.js";

/** A workflow instance, with the definitions that it runs on. */
export interface WorkflowRun {
  readonly t: Transition;
  readonly workflow: WorkflowRow;
  readonly release: LinkedRelease;
  readonly plan: WorkflowPlan;
}

/** A path and the position at which it stands. It is a snapshot: a write to the path outdates it. */
export interface PathCursor<At extends Instruction = Instruction> extends WorkflowRun {
  readonly path: Path;
  readonly position: Position<At>;
}

export type StepCursor = PathCursor<DoNode | FanNode>;

export function runOf(t: Transition, workflowId: Id): WorkflowRun {
  const workflow = t.state.tables.workflows.get(workflowId)!;
  const release = t.release(workflow);
  return { t, workflow, release, plan: planOf(release, workflow.workflow) };
}

export function cursorAt<At extends Instruction = Instruction>(
  t: Transition,
  id: Id,
): PathCursor<At> {
  const path = t.state.frame("path", id)!;
  const { workflow, release, plan } = runOf(t, path.workflowId);
  return {
    t,
    workflow,
    release,
    plan,
    path,
    position: plan.positions.get(path.at) as Position<At>,
  };
}

/** For a task whose step is open: not an undo, nor one that is doomed. */
export function cursorOf(t: Transition, task: TaskRow): PathCursor<DoNode> {
  return cursorAt<DoNode>(t, task.detail.frameId);
}

export function sourceOf({ t, workflow }: WorkflowRun): Attribution {
  return workflowSource(t, workflow);
}

/** A new path, to run from `position` when its turn comes. */
export function startPath(
  t: Transition,
  position: Position,
  start: Pick<
    Path,
    "role" | "workflowId" | "parent" | "index" | "name" | "redoId" | "keys" | "values"
  >,
): Path {
  const path = t.put("frames", {
    kind: "path",
    role: start.role,
    id: t.newId(),
    version: t.version,
    live: true,
    workflowId: start.workflowId,
    parent: start.parent,
    index: start.index,
    name: start.name,
    redoId: start.redoId,
    keys: start.keys,
    at: position.id,
    status: "ready",
    values: start.values,
    loops: undefined,
    open: undefined,
    ended: undefined,
  } as const);
  t.agenda.add({ do: "advance", id: path.id });
  return path;
}

/** As its open step ends. */
export function closeAlertsOf(t: Transition, { open }: Path): void {
  for (const id of open?.alerts ?? []) resolveAlert(t, id, "its step has ended");
}

/** Moves a path on, to run from `position` when its turn comes. */
export function resumeAt({ t, path }: PathCursor, position: Position, added?: Fields): void {
  closeAlertsOf(t, path);
  const values = added ? patched(path.values, added) : path.values;
  t.put("frames", patched(path, { at: position.id, status: "ready", open: undefined, values }));
  t.agenda.add({ do: "advance", id: path.id });
}

/** The keys of the `each` branches and `repeat` rounds around a cursor, outermost first. */
export function keysOf({ path, position }: PathCursor): readonly string[] {
  if (position.loops.length === 0) return path.keys;
  return [...path.keys, ...position.loops.map((loop) => String(path.loops![loop]!.round))];
}

export function scopeAt(cursor: PathCursor): CaseScope {
  return scopeIn(cursor, cursor.path, () => keysOf(cursor));
}

export function scopeIn(
  run: WorkflowRun,
  frame: Path | Undo,
  keys: () => readonly string[],
): CaseScope {
  return new CaseScope(run.t, run.release, sourceOf(run), {
    name: (name) => lookUp(run.t, frame, name) ?? null,
    query: (ask) =>
      ask.for === "token" ? waitToken(run.t.state.case.ledger.salt, run, ask.step, keys()) : null,
  });
}

export function lookUp(t: Transition, from: Path | Undo, name: string): Value | undefined {
  // An argument may have changed since a reminder or a kept branch copied it. An undo's must not.
  const argument =
    from.kind === "path" && name.includes(".") ? argumentAt(t, from, name) : undefined;
  if (argument !== undefined) return argument;
  let frame = from;
  for (;;) {
    const value = own(frame.values, name);
    // Only a branch sees out. Whatever can outlive the path around it has copied what it needs.
    if (value !== undefined || frame.kind === "undo" || frame.role !== "branch") return value;
    const fan: Fan = t.state.frame("fan", frame.parent)!;
    if (fan.kept) return own(fan.kept.values, name);
    frame = t.state.frame("path", fan.parent)!;
  }
}

/** Nothing but an undo outlives its call, so the calls around a path are always there to ask. */
export function argumentAt(t: Transition, path: Path, name: string): Value | undefined {
  for (const { parent } of lineageOf(t, path)) {
    const given = t.state.frame("fan", parent)?.arguments;
    if (given && Object.hasOwn(given, name)) return given[name];
  }
  return undefined;
}

export function isCallBody(t: Transition, { parent }: Path): boolean {
  return t.state.frame("fan", parent)?.arguments !== undefined;
}

const namesRead = new WeakMap<object, readonly string[]>();

/** A copy of the values that a piece of IR reads, for when it runs after its path has moved on. */
export function capture({ t, path, plan }: PathCursor, ir: object): Fields {
  let names = namesRead.get(ir);
  if (!names) {
    // Four eyes compare with an actor that no expression names.
    const steps = [...namesIn(ir), ...plan.watched];
    names = steps.flatMap(withNotes);
    namesRead.set(ir, names);
  }
  return valuesOf(t, path, names);
}

export function withNotes(step: string): string[] {
  return [step, ...STEP_NOTES.map((note) => `${step}.${note}`)];
}

/** Leaves out the names that have no value there. */
export function valuesOf(t: Transition, path: Path, names: readonly string[]): Fields {
  const entries = names.map((name) => [name, lookUp(t, path, name)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Fields;
}

export function waitToken(
  salt: string,
  { workflow, plan }: Pick<WorkflowRun, "workflow" | "plan">,
  step: string,
  keys: readonly string[],
): string {
  const node: StepNode = plan.steps.get(step)!.at;
  const depth = node.node === "do" && node.action.kind === "wait" ? node.action.tokenDepth : 0;
  const name = own(workflow.progress.tokenNames, step) ?? step;
  return derive(salt, workflow.id, name, ...keys.slice(0, depth));
}

/** The step that a value belongs to: `r` for `r`, `r.actor` and `r.error`. */
export function stepOfValue(plan: WorkflowPlan, name: string): Position<StepNode> | undefined {
  return plan.steps.get(name) ?? plan.steps.get(stepOfNote(name) ?? "");
}

/** A path and those that it runs within, innermost first. */
export function lineageOf(t: Transition, path: Path): Path[] {
  if (path.role === "root") return [path];
  const parent = t.state.frame("fan", path.parent)?.parent ?? path.parent;
  return [path, ...lineageOf(t, t.state.frame("path", parent)!)];
}

export function rootOf({ t, workflow }: WorkflowRun): Path {
  return t.state.frame("path", t.state.indexes.children.oldest(workflow.id)!)!;
}
