import type { Moment } from "../../ir/node.js";
import { msToInstant } from "../../values/instant.js";
import { patched } from "../state/patched.js";
import type { Fan, OpenStep, Path } from "../frames.js";
import {
  capture,
  cursorAt,
  keysOf,
  resumeAt,
  scopeAt,
  scopeIn,
  sourceOf,
  startPath,
  type StepCursor,
} from "../paths/cursor.js";
import type { WorkflowPlan } from "../paths/plan.js";
import { kindAt } from "../paths/step-kind.js";
import type { Timer } from "../state/timers.js";
import { reviseTask } from "../tasks/task-row.js";
import { clockOf, WALL_CLOCK } from "../transition/clocks.js";
import { CaseScope, tryOrUndo } from "../transition/scope.js";
import { taskSource } from "../transition/source.js";
import { armTimer, deadlinesOf, timerAfterFiring } from "../transition/timers.js";
import { Transition } from "../transition/transition.js";

/** What a path notes as its step opens, apart from the task or the fan that it then makes. */
export function armStep(cursor: StepCursor): Omit<OpenStep, "child"> {
  const { t, position } = cursor;
  const timers = position.at.timers.map(({ kind, at }) =>
    armTimer(kind, scopeAt(cursor), at, t.now),
  );
  return { since: t.now, timers, follows: position.at.follows };
}

export function timeOutStep(t: Transition, path: Path, timer: Timer): void {
  const cursor: StepCursor = cursorAt(t, path.id);
  const { id, blocks } = cursor.position;
  const block = blocks.get(`timer ${path.open!.timers.indexOf(timer)}`)!;
  const results = kindAt(cursor).cancel(cursor, "its time ran out", true);
  resumeAt(cursorAt(t, path.id), block, { ...results, [id]: null });
}

/** A reminder runs as a path of its own, beside its step. */
export function remind(t: Transition, path: Path, timer: Timer): void {
  const cursor: StepCursor = cursorAt(t, path.id);
  const { at, blocks } = cursor.position;
  const open = path.open!;
  const index = open.timers.indexOf(timer);
  let clock = WALL_CLOCK;
  // A calendar's table may have no rows here, as after a migration. The reminders still go on.
  if (timer.calendar) tryOrUndo(t, () => (clock = clockOf(scopeAt(cursor), timer.calendar)));
  const timers = open.timers.with(index, timerAfterFiring(timer, t.now, clock));
  t.put("frames", patched(path, { open: { ...open, timers } }));
  startPath(t, blocks.get(`timer ${index}`)!, {
    role: "reminder",
    workflowId: path.workflowId,
    parent: path.id,
    keys: keysOf(cursor),
    values: capture(cursor, at.timers[index]!.body),
  });
}

/** A step whose `due` has passed goes on as it was. */
export function passDue(t: Transition, path: Path, timer: Timer): void {
  const { timers, child } = path.open!;
  const task = t.state.tables.tasks.get(child);
  setStepTimers(t, path, timers.with(timers.indexOf(timer), timerAfterFiring(timer, t.now)));
  const source = task ? taskSource(t, task) : sourceOf(cursorAt(t, path.id));
  t.emit("TASK_OVERDUE", source, { step: path.at, dueAt: msToInstant(timer.due!) });
}

/** Gives an open step its timers, and its task the deadlines among them. */
export function setStepTimers(t: Transition, path: Path, timers: readonly Timer[]): void {
  t.put("frames", patched(path, { open: patched(path.open!, { timers }) }));
  const task = t.state.tables.tasks.get(path.open!.child);
  if (task?.endedAt !== null) return;
  const { dueAt, overdue } = deadlinesOf(timers);
  if (task.detail.dueAt === dueAt && task.detail.overdue === overdue) return;
  reviseTask(t, task, { dueAt, overdue });
}

/** The times of a step's `after` clauses. There are none if the plan lacks that step. */
export function afterClausesOf({ steps }: WorkflowPlan, step: string): Moment[] {
  const node = steps.get(step)?.at;
  const clauses = node && "timers" in node ? node.timers : [];
  return clauses.filter(({ kind }) => kind === "after").map(({ at }) => at);
}

/** Where the timer of kept branches is worked out, now that their step's path has moved on. */
export function scopeOfKept(t: Transition, fan: Fan): CaseScope {
  const cursor = cursorAt(t, fan.parent);
  const values = { ...cursor.path.values, ...fan.kept!.values };
  return scopeIn(cursor, patched(cursor.path, { values }), () => fan.keys);
}
