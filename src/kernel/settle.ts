import { msToInstant } from "../values/instant.js";
import { closeAlbum } from "./dispatch/album.js";
import { offerKept, replay } from "./dispatch/kept.js";
import { advance } from "./flow/advance.js";
import { cursorAt, flowOf } from "./flow/cursor.js";
import { failTask } from "./flow/failure.js";
import { checkJoin, dropFan } from "./flow/join.js";
import { fireStepTimer } from "./flow/timers.js";
import { unwind } from "./flow/unwind.js";
import { fireAlarm } from "./process/alarms.js";
import { report, runRules } from "./process/rules.js";
import type { Id, TaskRow } from "./rows.js";
import { expireAttempt } from "./steps/attempt.js";
import { succeed } from "./steps/open.js";
import { moveTask } from "./steps/task-row.js";
import type { Transition } from "./transition.js";
import type { Work } from "./work.js";

/** How much one call does. The rest waits in the case's backlog, so other cases get their turn. */
const MOST_WORK = 2000;

/**
 * Does what is on the agenda and fires the timers that are due, in order of their time, each with
 * all that follows from it. Says whether it got to the end.
 */
export function settle(t: Transition): boolean {
  for (let done = 0; done < MOST_WORK; done++) {
    const work = t.agenda.take();
    if (work) {
      perform(t, work);
      continue;
    }
    const timer = t.state.indexes.timers.first();
    if (!timer || timer.key > t.now) return true;
    // The agenda is empty, so all that is done from here on follows from timers and from no person.
    t.actor = null;
    fireTimer(t, timer.id);
  }
  return false;
}

function perform(t: Transition, work: Work): void {
  switch (work.do) {
    case "report":
      return report(t, work);
    case "replay":
      return replay(t, work.id, work.dispatch);
    case "rules":
      return void runRules(t, work.id);
    case "advance":
      return advance(t, work.id);
    case "join":
    case "spread":
      return checkJoin(t, work.id);
    case "offer":
      return offerKept(t, work.id);
    case "unwind":
      return unwind(t, work.id);
  }
}

function fireTimer(t: Transition, id: Id): void {
  const { tasks, processes, frames } = t.state.tables;
  const frame = frames.get(id);
  if (frame?.kind === "path") fireStepTimer(cursorAt(t, id));
  else if (frame?.kind === "fan") dropFan(flowOf(t, frame.workflowId), frame, "its time ran out");
  else if (frame?.kind === "album") closeAlbum(t, frame);
  else if (tasks.has(id)) wakeTask(t, tasks.get(id)!);
  else fireAlarm(t, processes.get(id)!);
}

function wakeTask(t: Transition, task: TaskRow): void {
  if (task.state === "RUNNING") expireAttempt(t, task);
  else if (task.state === "RETRY_WAIT") moveTask(t, task, "PLANNED");
  else if (task.kind === "SLEEP") succeed(t, task, msToInstant(t.now));
  else
    failTask(t, task, { text: "Nobody finished the task within its timeout", code: "TIMED_OUT" });
}
