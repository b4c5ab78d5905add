import { Refusal } from "../../values/refusal.js";
import { cursorOf, lineageOf, sourceOf } from "../paths/cursor.js";
import type { Id, Attribution, TaskRow, Time } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { reviseTask, stepTask } from "../tasks/task-row.js";
import { taskSource } from "../transition/source.js";
import { deadlineIn, noteMove } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { setStepTimers } from "../workflow/step-timers.js";

/** Moves a sleep, or else the `after` of the task's step or of the nearest step around it. */
export function moveDeadline(t: Transition, taskId: Id, to: Time, reason: string): TaskRow {
  const task = stepTask(t, taskId);
  const fix = (timers: readonly Timer[], step: string, source: Attribution) =>
    fixDeadline(timers, to, (before, after) => noteMove(t, source, step, before, after, reason));
  if (task.kind === "SLEEP" && task.detail.timers) {
    const timers = fix(task.detail.timers, task.step, taskSource(t, task));
    return reviseTask(t, task, { timers, dueAt: to });
  }

  const cursor = cursorOf(t, task);
  for (const path of lineageOf(t, cursor.path)) {
    const { open } = path;
    const isOwn = path.id === cursor.path.id;
    if (open && deadlineIn(open.timers) !== undefined) {
      const timers = fix(open.timers, path.at, isOwn ? taskSource(t, task) : sourceOf(cursor));
      setStepTimers(t, path, timers);
      return stepTask(t, taskId);
    }
    const fan = t.state.frame("fan", path.parent);
    if (fan?.kept?.timers.length) {
      const timers = fix(fan.kept.timers, fan.step, sourceOf(cursor));
      t.put("frames", { ...fan, kept: { ...fan.kept, timers } });
      return task;
    }
    if (fan?.kept || path.role === "reminder") break;
  }
  throw new Refusal("CONFLICT", `\`${task.step}\` has no \`after\` to move, and is no sleep`);
}

/** The first deadline moves, and so does each other one that would otherwise come before it. */
function fixDeadline(
  timers: readonly Timer[],
  to: Time,
  note: (before: Timer, after: Timer) => void,
): Timer[] {
  const last = Math.max(deadlineIn(timers)!, to);
  return timers.map((timer) => {
    if ((deadlineIn([timer]) ?? Infinity) > last) return timer;
    const moved = { ...timer, due: to, fixed: true } as const;
    note(timer, moved);
    return moved;
  });
}
