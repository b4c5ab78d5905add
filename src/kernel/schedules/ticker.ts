/*
 * A schedule is a built-in case with one frame, its ticker, whose timer is due at the next tick. So
 * a tick commits like any other transition: once, and together with what it publishes.
 */
import type { Schedule } from "../../ir/definition.js";
import { instantToMs, msToInstant } from "../../values/instant.js";
import type { Ticker } from "../frames.js";
import type { CaseRow, Paused, Time } from "../rows.js";
import type { Transition } from "../transition/transition.js";
import { tickAfter, timingsFrom } from "./timings.js";

/** The facts of a schedule's case, which are there to be shown. The times are instants. */
export type ScheduleFacts = {
  readonly nextTick?: string | null;
  /** Never one that was fired by hand. */
  readonly lastTick?: string;
  readonly lastFiring?: Firing;
  readonly paused?: Paused | null;
};

export type Firing = {
  readonly tick: string;
  readonly at: string;
  /** These two are null unless it was fired by hand. */
  readonly actor: string | null;
  readonly reason: string | null;
  readonly error: string | null;
};

export function scheduleFactsOf({ facts }: Pick<CaseRow, "facts">): ScheduleFacts {
  return facts;
}

export function noteScheduleFacts(t: Transition, change: ScheduleFacts): void {
  t.note({}, { ...t.state.case.facts, ...change });
}

export function tickerOf({ state }: Transition): Ticker | undefined {
  return state.frame("ticker", state.indexes.named.oldest("ticker") ?? 0);
}

/** As the newest release has it. */
export function scheduleOf(t: Transition): Schedule | undefined {
  return t.releases.current.linked.find("schedule", t.state.case.key[0]!);
}

/** Every write of a ticker goes through here. */
export function armTicker(
  t: Transition,
  { id, timings, paused, unpausedAt }: Pick<Ticker, "id" | "timings" | "paused" | "unpausedAt">,
  due: Time | null,
): void {
  const timer = { purpose: "tick", due, suspended: paused || mustWait(t) || undefined } as const;
  const ticker = { id, timings: timingsFrom(timings, due), paused, unpausedAt, timer };
  t.put("frames", { kind: "ticker", live: true, ...ticker });
  noteScheduleFacts(t, { nextTick: due === null ? null : msToInstant(due) });
}

/** Lets the ticks go on, if what they waited for is over. */
export function resumeTicker(t: Transition): void {
  const ticker = tickerOf(t);
  if (!ticker?.timer.suspended || ticker.paused || mustWait(t)) return;
  armTicker(t, ticker, ticker.timer.due);
}

/** No tick fires in a pause. Afterwards its ticks count as missed. A deploy does not end it. */
export function setTickerPaused(t: Transition, ticker: Ticker, isPaused: boolean): void {
  const change = isPaused ? { paused: true as const } : { paused: undefined, unpausedAt: t.now };
  armTicker(t, { ...ticker, ...change }, ticker.timer.due);
}

const MOST_UNSENT = 500;

/** Whether no tick may fire for now. Catching up makes messages faster than they are sent on. */
function mustWait({ state, limits }: Transition): boolean {
  const unsent = state.relays(MOST_UNSENT).length;
  return unsent === MOST_UNSENT || (unsent > 0 && state.bytes > limits.caseBytes / 2);
}

/** Follows a deploy. Ticks that were due before it are still fired, unless the schedule has gone. */
export function deployTicker(t: Transition): void {
  const [schedule, ticker] = [scheduleOf(t), tickerOf(t)];
  if (!schedule) {
    if (ticker) t.drop(ticker);
    return noteScheduleFacts(t, { nextTick: null, paused: null });
  }
  const { cron, zone } = schedule;
  const inForce = ticker?.timings.at(-1);
  if (ticker && inForce?.cron === cron && inForce.zone === zone) {
    return armTicker(t, ticker, ticker.timer.due);
  }
  // The clock may have gone back since the last tick.
  const { lastTick } = scheduleFactsOf(t.state.case);
  const from = Math.max(t.now, lastTick === undefined ? 0 : instantToMs(lastTick));
  const timings = [...(ticker?.timings ?? []), { cron, zone, from }];
  const pending = ticker?.timer.due ?? Infinity;
  const due = pending <= from ? pending : tickAfter(timings, from);
  armTicker(t, { ...ticker, id: ticker?.id ?? t.newId(), timings }, due);
}
