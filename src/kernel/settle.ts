import { offerKept, offerKeptToRules } from "./dispatch/kept.js";
import { fireTimer } from "./fire-timer.js";
import { runOf } from "./paths/cursor.js";
import { fanKindOf } from "./paths/step-kind.js";
import { report, runRules } from "./process/rules.js";
import type { Id } from "./rows.js";
import type { Work } from "./transition/agenda.js";
import { resumeIfRoom, waitsForRoom } from "./transition/full-case.js";
import type { Transition } from "./transition/transition.js";
import { advance } from "./workflow/advance.js";
import { followChanges, followFacts, showNextFollower } from "./workflow/follow.js";
import { skipUndos, unwind } from "./workflow/unwind.js";
import { goOnDropping } from "./workflow/workflow.js";

/** How much one call does. The rest waits in the case's backlog, so other cases get their turn. */
const MOST_WORK = 2000;
const MOST_BYTES = 8 * 1024 * 1024;

/**
 * Does what is on the agenda and fires the timers that are due, in order of their time, each with
 * all that follows from it. Says whether it got to the end.
 */
export function settle(t: Transition, mayResume = true): boolean {
  for (let done = 0; done < MOST_WORK; done++) {
    const isSpent = t.bytes >= MOST_BYTES || t.branchesToDrop <= 0;
    if (isSpent && !t.agenda.isEmpty) return false;
    const work = t.agenda.take();
    if (work) {
      perform(t, work);
      continue;
    }
    if (mayResume && resumeIfRoom(t)) continue;
    const timer = t.state.indexes.timers.first();
    if (!timer || timer.due > t.now) return true;
    if (isSpent) return false;
    // The agenda is empty, so all that is done from here on follows from timers and from no person.
    t.actor = null;
    fireTimer(t, timer);
  }
  return false;
}

function perform(t: Transition, work: Work): void {
  switch (work.do) {
    case "drop":
      return goOnDropping(t, work.id, work.why);
    case "skipUndos":
      return skipUndos(t, work.id, work.why);
    case "report":
      return report(t, work);
    case "replay":
      return offerKeptToRules(t, work.id, work.dispatch);
    case "rules":
      return void runRules(t, work.id);
    case "advance":
      return waitsForRoom(t, work.id) ? undefined : advance(t, work.id);
    case "join":
    case "spread":
    case "lateJoin":
      return waitsForRoom(t, work.id) ? undefined : wakeFan(t, work.id);
    case "factChanged":
      return followChanges(t, work.fact);
    case "nextFollower":
      return showNextFollower(t, work.facts, work.id);
    case "follow":
      return followFacts(t, work.id);
    case "offer":
      return offerKept(t, work.id);
    case "unwind":
      return unwind(t, work.id);
  }
}

function wakeFan(t: Transition, id: Id): void {
  const fan = t.state.frame("fan", id);
  if (!fan) return;
  const run = runOf(t, fan.workflowId);
  fanKindOf(run, fan).wake.branches!(run, fan);
}
