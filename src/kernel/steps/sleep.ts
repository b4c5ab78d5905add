import { msToInstant } from "../../values/instant.js";
import { tell } from "../migrate/move.js";
import { moveOpenTask } from "../migrate/tasks.js";
import { cursorOf, scopeAt, type PathCursor } from "../paths/cursor.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import type { TaskDetail } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { createTask, reviseTask, taskAt } from "../tasks/task-row.js";
import { taskSource } from "../transition/source.js";
import { armTimer, followTimer } from "../transition/timers.js";
import { catchUpCalendars } from "../workflow/arguments.js";
import { succeed } from "../workflow/end-step.js";
import { cancelTaskStep, openTask, threadSettings } from "./task-step.js";

type SleepCursor = PathCursor<TaskStep<"sleep">>;

/** `sleep`: ends when its time comes, which is then its result. */
export const sleep: TaskStepKind<TaskStep<"sleep">> = {
  open: (cursor, parent) =>
    openTask(cursor, parent, (site, scope) => {
      const timer = armTimer("sleep", scope, cursor.position.at.action.until, cursor.t.now);
      return createTask(site, { kind: "SLEEP", state: "WAITING_INPUT", detail: timedBy(timer) });
    }),
  wake: {
    timer(t, task) {
      const cursor = cursorOf(t, task) as SleepCursor;
      const mayMove = catchUpCalendars(cursor, cursor.position.at.action.until);
      if (!mayMove || !followEnd(cursor)) succeed(t, task, msToInstant(t.now));
    },
    facts: (cursor) => cursor.position.at.follows && followEnd(cursor),
  },
  cancel: cancelTaskStep,
  settings(cursor, scope) {
    const since = timerOf(cursor)?.since ?? scope.now;
    const end = () => armTimer("sleep", scope, cursor.position.at.action.until, since).due;
    return { ...threadSettings(cursor, scope), end };
  },
  migrate(move, cursor, pick) {
    moveOpenTask(move, cursor, pick);
    const timer = timerOf(cursor);
    if (!timer || timer.fixed) return;
    const due = pick("end", timer.due!);
    if (due === timer.due) return;
    reviseTask(cursor.t, taskAt(cursor), timedBy({ ...timer, due }));
    tell(move, "TIMER_MOVED", cursor.position.id, `it now ends at ${msToInstant(due)}`);
  },
};

/** Works out again when it ends, and says whether that has moved. */
function followEnd(cursor: SleepCursor): boolean {
  const { t, position } = cursor;
  const [task, timer] = [taskAt(cursor), timerOf(cursor)];
  if (!timer) return false;
  const { until } = position.at.action;
  const moved = followTimer(t, scopeAt(cursor), taskSource(t, task), position.id, timer, until);
  if (moved !== timer) reviseTask(t, task, timedBy(moved));
  return moved !== timer;
}

function timedBy(timer: Timer): Partial<TaskDetail> {
  return { timers: [timer], dueAt: timer.due! };
}

/** It has none while an operator holds it. */
function timerOf(cursor: SleepCursor): Timer | undefined {
  return taskAt(cursor).detail.timers?.[0];
}
