import { expireAttempt } from "./commands/attempt.js";
import { closeAlbum } from "./dispatch/album.js";
import type { Fan, Path } from "./frames.js";
import { cursorOf, runOf } from "./paths/cursor.js";
import { kindAt } from "./paths/step-kind.js";
import { fireAtRule } from "./process/rules.js";
import { fireTick } from "./schedules/fire-tick.js";
import type { ArmedTimer, Timer, TimerOwners, TimerPurpose } from "./state/timers.js";
import { moveTask } from "./tasks/task-row.js";
import { Transition } from "./transition/transition.js";
import { dropFan } from "./workflow/cancel.js";
import { failTask } from "./workflow/end-step.js";
import { followCalendar } from "./workflow/follow.js";
import { passDue, remind, timeOutStep } from "./workflow/step-timers.js";

type Fire<Owner> = (t: Transition, owner: Owner, timer: Timer) => unknown;

/** A holiday may have been added since the timer was armed. */
function unlessMoved<Owner extends Path | Fan>(fire: Fire<Owner>): Fire<Owner> {
  return (t, owner, timer) => followCalendar(t, owner, timer) || fire(t, owner, timer);
}

const FIRE: { readonly [Purpose in TimerPurpose]: Fire<TimerOwners[Purpose]> } = {
  after: unlessMoved(timeOutStep),
  remind: unlessMoved(remind),
  every: unlessMoved(remind),
  due: unlessMoved(passDue),
  keptBranches: unlessMoved((t, fan) => dropFan(runOf(t, fan.workflowId), fan, "its time ran out")),
  sleep: (t, task) => kindAt(cursorOf(t, task)).wake.timer!(t, task),
  attempt: expireAttempt,
  retry: (t, task) => moveTask(t, task, "PLANNED"),
  humanTimeout: (t, task) =>
    failTask(t, task, { text: "Nobody finished the task within its timeout", code: "TIMED_OUT" }),
  album: closeAlbum,
  atRule: fireAtRule,
  tick: fireTick,
};

/** Whatever a timer does, it ends, suspends or moves that timer. */
export function fireTimer(t: Transition, { owner, timer }: ArmedTimer): void {
  // Ids are unique across a case's tables.
  const { frames, tasks, processes } = t.state.tables;
  const row = frames.get(owner) ?? tasks.get(owner) ?? processes.get(owner);
  (FIRE[timer.purpose] as Fire<typeof row>)(t, row, timer);
}
