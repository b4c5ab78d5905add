import type { DoNode } from "../../ir/node.js";
import { stepVersionOf, versionOf } from "../../ir/release.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import { patched } from "../state/patched.js";
import { derive } from "../state/digest.js";
import type { EventData } from "../events.js";
import type { OpenStep } from "../frames.js";
import { keysOf, lineageOf, type PathCursor, type WorkflowRun } from "../paths/cursor.js";
import type { Id, TaskDetail, TaskKind, TaskRow, TaskState } from "../rows.js";
import { readyKey } from "../state/ready-tasks.js";
import { hold, releaseHolds } from "../transition/holds.js";
import { taskSource } from "../transition/source.js";
import { type Deadlines, deadlinesOf } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { dropAttachments } from "./attachments.js";
import { isTerminal, routeBetween } from "./task-states.js";

const TO_PLANNED: readonly TaskState[] = ["RECEIVED", "ROUTED", "PLANNED"];

/** Where a task is opened. */
export interface TaskSite extends Deadlines {
  readonly run: WorkflowRun;
  readonly step: string;
  readonly frameId: Id;
  readonly keys: readonly string[];
  readonly priority?: number | undefined;
  /** The task that it follows up. */
  readonly parent?: TaskRow | undefined;
  readonly isUndo?: boolean;
}

export interface NewTask {
  readonly kind: TaskKind;
  readonly state: TaskState;
  readonly skill?: string | null;
  readonly input?: Value;
  readonly detail?: Partial<TaskDetail>;
}

export function createTask(
  site: TaskSite,
  { kind, state, skill, input, detail }: NewTask,
): TaskRow {
  const { t, workflow, release } = site.run;
  const usual: TaskDetail = {
    workflow: workflow.workflow,
    frameId: site.frameId,
    stepVersion: stepVersionOf(release, workflow.workflow, site.step),
    skillVersion: skill ? versionOf(release, "skill", skill) : undefined,
    branch: site.keys.length > 0 ? site.keys : undefined,
    history: state === "PLANNED" ? TO_PLANNED : TO_PLANNED.concat(routeBetween("PLANNED", state)),
    dueAt: site.dueAt,
    overdue: site.overdue,
    priority: site.priority || undefined,
    parentTaskId: site.parent?.id,
    trace: t.trace,
    undoId: site.isUndo ? site.frameId : undefined,
  };
  const task = t.put("tasks", {
    id: t.newId(),
    version: t.version,
    live: true,
    processId: workflow.processId,
    workflowId: workflow.id,
    release: release.number,
    role: workflow.role,
    step: site.isUndo ? `${site.step}.undo` : site.step,
    kind,
    skill: skill ?? null,
    state,
    held: false,
    assignee: null,
    input: input ?? null,
    result: null,
    endedAt: null,
    detail: Object.assign(usual, detail),
  });
  t.emit("TASK_CHANGED", taskSource(t, task), { step: task.step, state });
  return task;
}

/** A follow-up has its parent's key, unless the parent's result was undone. */
export function idempotencyKeyAt(
  { run: { t }, parent, frameId }: TaskSite,
  given?: string,
): string {
  const inherited = parent?.detail.doomed ? undefined : parent?.detail.idempotencyKey;
  if (inherited !== undefined) return inherited;
  if (given === undefined) return derive(t.state.case.ledger.salt, "key", t.newId());
  // Under the key of what has been undone, a provider would take this for a repeat and do nothing.
  const lineage = lineageOf(t, t.state.frame("path", frameId)!);
  const redoId = Math.max(...lineage.map((path) => path.redoId ?? 0));
  return redoId > 0 ? `${given}#${redoId}` : given;
}

export interface TaskChange extends Partial<Pick<TaskRow, "held" | "result" | "assignee">> {
  readonly detail?: Partial<TaskDetail>;
  /** More for the event. */
  readonly audit?: Partial<EventData["TASK_CHANGED"]>;
}

/** Every change of a task's state goes through here, and so through the table of allowed moves. */
export function moveTask(
  t: Transition,
  task: TaskRow,
  state: TaskState,
  change: TaskChange = {},
): TaskRow {
  const isMove = state !== task.state;
  const { held = task.held, result = task.result, assignee = task.assignee } = change;
  const { history, timers, listens } = task.detail;
  const hasEnded = isTerminal(state);
  if (hasEnded) t.trace ??= task.detail.trace;
  if (hasEnded) dropAttachments(t, task);
  const moves = {
    history: isMove ? [...history, ...routeBetween(task.state, state)] : history,
    timers: isMove ? undefined : timers,
    listens: hasEnded ? undefined : listens,
  };
  const detail = patched(task.detail, Object.assign(moves, change.detail));
  const endedAt = task.endedAt ?? (hasEnded ? t.now : null);
  const live = held || !hasEnded;
  const moved = t.put(
    "tasks",
    patched(task, { live, state, held, result, assignee, endedAt, detail }),
  );
  const data: EventData["TASK_CHANGED"] = { step: task.step, state };
  if (held) data.held = held;
  if (change.detail?.error) data.error = change.detail.error;
  t.emit("TASK_CHANGED", taskSource(t, moved), Object.assign(data, change.audit));
  if (isMove && task.state === "PLANNED") releaseUnserved(t, task, state);
  return moved;
}

/** The alert that no worker has a skill ends when one runs it, or no task needs it any more. */
export function releaseUnserved(t: Transition, task: TaskRow, state: TaskState): void {
  const { holds, ready } = t.state.indexes;
  if (!holds.first()) return;
  const key = readyKey(task);
  if (state === "RUNNING") releaseHolds(t, key, "a worker has taken the task");
  else if (!ready.queueOf(task)) releaseHolds(t, key, "it was cancelled");
}

export function holdTask(t: Transition, task: TaskRow, why: string): void {
  hold(t, taskSource(t, task), task.id, { on: "task", id: task.id }, why);
}

export function liveTask(t: Transition, id: Id): TaskRow {
  const task = t.state.tables.tasks.get(id);
  if (!task) throw new Refusal("CONFLICT", "The task has already ended");
  return task;
}

/** A live task that an open step stands on. */
export function stepTask(t: Transition, id: Id): TaskRow {
  const task = liveTask(t, id);
  if (task.detail.undoId !== undefined) throw new Refusal("CONFLICT", "The task is an undo");
  const isCurrent = t.state.frame("path", task.detail.frameId)?.open?.child === id;
  if (!isCurrent || (task.detail.doomed && !task.held)) {
    throw new Refusal("CONFLICT", "The task is already being cancelled");
  }
  return task;
}

export function siteOf(
  cursor: PathCursor<DoNode>,
  open: Pick<OpenStep, "timers">,
  parent?: TaskRow,
  priority = parent?.detail.priority,
): TaskSite {
  const { path, position } = cursor;
  const { dueAt, overdue } = deadlinesOf(open.timers);
  return {
    run: cursor,
    step: position.id,
    frameId: path.id,
    keys: keysOf(cursor),
    dueAt,
    overdue,
    priority,
    parent,
  };
}

/** What a follow-up that a person does takes over from its parent. */
export function inherited({ detail }: TaskRow): NewTask["detail"] {
  const { evidence, idempotencyKey } = detail;
  return { evidence, idempotencyKey };
}

/** Changes what a task notes, with no change of its state and so no event. */
export function reviseTask(t: Transition, task: TaskRow, change: Partial<TaskDetail>): TaskRow {
  return t.put("tasks", patched(task, { detail: patched(task.detail, change) }));
}

/** The newest task of an open step. */
export function taskAt({ t, path }: PathCursor<DoNode>): TaskRow {
  return t.state.tables.tasks.get(path.open!.child)!;
}
