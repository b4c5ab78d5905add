import { createCase } from "./decide.js";
import type { Changes, Context, Releases } from "./outcome.js";
import { deployTicker } from "./schedules/ticker.js";
import type { CaseState } from "./state/case-state.js";
import { STEP_KINDS } from "./steps/kinds.js";
import { Transition } from "./transition/transition.js";

/**
 * What a deploy does to a schedule's case. Unlike a command it fires no timer, so it is quick, and
 * safe on a restored database. Of the case's rows it needs only the ticker.
 */
export function deploySchedule(
  releases: Releases,
  state: CaseState,
  context: Context,
): Changes | null {
  const t = new Transition(releases, state, context, STEP_KINDS);
  if (state.case.version === 0) createCase(t);
  deployTicker(t);
  return t.close(state.case.ledger.cascade);
}
