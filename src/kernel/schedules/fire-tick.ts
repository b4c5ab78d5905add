import type { Schedule } from "../../ir/definition.js";
import { isInstantMs, msToInstant } from "../../values/instant.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { EventData } from "../events.js";
import type { Ticker } from "../frames.js";
import type { Time } from "../rows.js";
import { raiseAlert, resolveAlert } from "../transition/alerts.js";
import { withinRoom } from "../transition/full-case.js";
import { CaseScope, tryOrUndo } from "../transition/scope.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { runActions } from "../workflow/effects.js";
import { armTicker, noteScheduleFacts, scheduleOf, tickerOf } from "./ticker.js";
import { latestTick, tickAfter } from "./timings.js";

const ALERTS_CLOSED_AT_ONCE = 1000;
/** A tick that is this late shows an outage, even if there were workers: the database was away. */
const OUTAGE_MS = 60_000;

export function fireTick(t: Transition, ticker: Ticker): void {
  const schedule = scheduleOf(t);
  // The deploy that removed it has written this case too, so this transition cannot commit.
  if (!schedule) return t.drop(ticker);
  const due = ticker.timer.due!;
  const tick = schedule.catchUp ? due : latestTick(ticker.timings, due, missedUpTo(t, ticker));
  runTick(t, schedule, tick, tick === due ? {} : { missedFrom: msToInstant(due) });
  noteScheduleFacts(t, { lastTick: msToInstant(tick) });
  armTicker(t, ticker, tickAfter(ticker.timings, tick));
}

/** A tick that fell due in a pause, or with no worker, was missed. Any other is only late. */
function missedUpTo({ now, context }: Transition, { timer, unpausedAt = 0 }: Ticker): Time {
  if (now - timer.due! > OUTAGE_MS) return now;
  return Math.min(now, Math.max(context.workersSince ?? now, unpausedAt));
}

/** It is beside the planned ticks, and moves none of them. */
export function fireByHand(t: Transition, reason: string, tick = t.now): void {
  const schedule = tickerOf(t) && scheduleOf(t);
  if (!schedule) throw new Refusal("NOT_FOUND", "There is no such schedule");
  if (!isInstantMs(tick)) {
    throw new Refusal("BAD_USER_INPUT", "tick: is outside the years 1 to 9999", ["tick"]);
  }
  runTick(t, schedule, tick, { reason });
}

/** All of its actions take effect, or none and an alert. */
function runTick(
  t: Transition,
  { name, as, body }: Schedule,
  time: Time,
  cause: Pick<EventData["SCHEDULE_FIRED"], "missedFrom" | "reason">,
): void {
  const tick = msToInstant(time);
  const data: EventData["SCHEDULE_FIRED"] = { schedule: name, tick, ...cause };
  t.emit("SCHEDULE_FIRED", NO_SOURCE, data);
  closeOldAlerts(t);
  const scope = new CaseScope(t, t.releases.current, NO_SOURCE, {
    name: () => null,
    query: () => null,
  });
  if (as) scope.bind(as, tick);
  const problem = tryOrUndo(t, () => withinRoom(t, () => runActions({ t, scope }, body)));
  if (problem !== undefined) {
    data.error = cleanText(problem);
    raiseAlert(t, NO_SOURCE, `The tick of ${name} at ${tick} failed: ${problem}`);
  }
  const { reason = null, error = null } = data;
  const lastFiring = { tick, at: msToInstant(t.now), actor: t.actor, reason, error };
  noteScheduleFacts(t, { lastFiring });
}

/** Alerts that nobody resolves would fill the case in the end, and then no tick could publish. */
function closeOldAlerts(t: Transition): void {
  const { bytes, tables } = t.state;
  if (bytes <= t.limits.caseBytes / 2 || t.state.relays(1).length > 0) return;
  const ids = tables.alerts.keys().sort((one, other) => one - other);
  for (const id of ids.slice(0, Math.min(ALERTS_CLOSED_AT_ONCE, Math.ceil(ids.length / 2)))) {
    resolveAlert(t, id, "the schedule has too many open alerts");
  }
}
