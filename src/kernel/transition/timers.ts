import type { Moment } from "../../ir/node.js";
import { ranOut } from "../../rules/builtins/calendar-functions.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { durationToMs } from "../../values/duration.js";
import { instantToMs, msToInstant } from "../../values/instant.js";
import type { Attribution, TaskDetail, Time } from "../rows.js";
import type { Timer, TimerPurpose } from "../state/timers.js";
import { clockOf, WALL_CLOCK, type Clock } from "./clocks.js";
import { CaseScope, tryOrUndo } from "./scope.js";
import { Transition } from "./transition.js";

/** The last instant that has a four-digit year. */
const END_OF_TIME = Date.UTC(9999, 11, 31);
/** How many instants an `at` rule remembers having fired for. */
const REMEMBERED = 64;
export const CLAUSE_WORDS: Partial<Record<TimerPurpose, string>> = {
  every: "remind every",
  keptBranches: "after",
};
const ENDS_STEP: readonly TimerPurpose[] = ["after", "sleep", "keptBranches"];

/** The timers of a row that has just this one. A null time gives it none. */
export function timerFor(purpose: TimerPurpose, due: Time | null): readonly Timer[] | undefined {
  return due === null ? undefined : [{ purpose, due }];
}

/** Works out a timer that a workflow wrote, as of `since`. Throws an `EvaluationError`. */
export function armTimer(purpose: TimerPurpose, scope: CaseScope, at: Moment, since: Time): Timer {
  const value = scope.asOf(since).evaluate<string | null>(at.value);
  if (value === null && at.optional) return { purpose, due: null, since };
  if (value === null) throw new EvaluationError("the time is null");
  if (at.kind === "Instant") return { purpose, due: withinTime(instantToMs(value)), since };
  const { calendar } = at;
  const period = durationToMs(value);
  const due = withinTime(clockOf(scope, calendar).addTime(since, period) ?? ranOut(calendar!));
  if (purpose !== "every") return { purpose, due, since };
  if (due <= since) throw new EvaluationError("`remind every` needs a duration above zero");
  return calendar
    ? { purpose, due, since, period, calendar }
    : { purpose, due, since, period: due - since };
}

function withinTime(time: Time): Time {
  return Math.max(0, Math.min(time, END_OF_TIME));
}

/**
 * A timer whose expression now gives `fresh`. One that has fired fires again only at a time that is
 * still ahead, and an `at` rule only at one for which it has not fired.
 */
export function moveTimer(timer: Timer, fresh: Timer, now: Time, clock = WALL_CLOCK): Timer {
  const { hasFired, firedFor } = timer;
  const { due, period, calendar } = fresh;
  const isSameRhythm = period === timer.period && calendar === timer.calendar;
  if (hasFired && period !== undefined) {
    if (!isSameRhythm) return timerAfterFiring(fresh, now, clock);
    const next = calendar ? nextReminder(timer, timer.firedAt!, clock) : timer.due;
    return next === timer.due ? timer : { ...timer, due: next };
  }
  if (isSameRhythm && due === timer.due) return timer;
  if (!hasFired) return { ...timer, due, period, calendar };
  const isSpent = due !== null && (firedFor ? firedFor.includes(due) : due <= now);
  const moved = { ...fresh, hasFired, firedFor };
  return isSpent ? suspendTimer(moved) : moved;
}

/**
 * A workflow's timer as the facts now give it, with an event if it has moved. One that cannot be
 * worked out keeps its time.
 */
export function followTimer(
  t: Transition,
  scope: CaseScope,
  source: Attribution,
  step: string,
  timer: Timer,
  at: Moment,
): Timer {
  if (timer.fixed) return timer;
  const mark = t.mark();
  let moved = timer;
  tryOrUndo(t, () => {
    const fresh = armTimer(timer.purpose, scope, at, timer.since!);
    moved = moveTimer(timer, fresh, t.now, clockOf(scope, at.calendar));
  });
  // The decisions that it called are audited only if they have moved it.
  if (moved === timer) t.rollBack(mark);
  else noteMove(t, source, step, timer, moved);
  return moved;
}

export function noteMove(
  t: Transition,
  source: Attribution,
  step: string,
  before: Timer,
  after: Timer,
  reason?: string,
): void {
  const [from, to] = [before, after].map(({ due }) => (due === null ? null : msToInstant(due)));
  const timer = CLAUSE_WORDS[before.purpose] ?? before.purpose;
  t.emit("TIMER_MOVED", source, { step, timer, from: from!, to: to!, ...(reason && { reason }) });
}

export function suspendTimer(timer: Timer): Timer {
  return { ...timer, suspended: true };
}

/** After a time with no worker, one firing of `remind every` stands for all that were missed. */
export function timerAfterFiring(timer: Timer, now: Time, clock = WALL_CLOCK): Timer {
  const { purpose, due, period, calendar, firedFor = [] } = timer;
  const fired = { ...timer, hasFired: true } as const;
  if (period !== undefined) {
    const next = { ...fired, due: nextReminder(timer, now, clock) };
    return calendar ? { ...next, firedAt: now } : next;
  }
  if (purpose !== "atRule") return suspendTimer(fired);
  return suspendTimer({ ...fired, firedFor: [...firedFor, due!].slice(-REMEMBERED) });
}

/** Of a `remind every`. It has none once its calendar will never open again. */
function nextReminder({ since, period }: Timer, after: Time, clock: Clock): Time | null {
  const rounds = Math.floor(clock.timeBetween(since!, after) / period!) + 1;
  return clock.addTime(since!, period! * rounds) ?? null;
}

/** When a step runs out of time, or its sleep ends. */
export function deadlineIn(timers: readonly Timer[] = []): Time | undefined {
  const ends = timers.filter(({ purpose }) => ENDS_STEP.includes(purpose));
  return ends.length === 0 ? undefined : Math.min(...ends.map(({ due }) => due!));
}

export type Deadlines = Pick<TaskDetail, "dueAt" | "overdue">;

/** What a task shows of its step's timers. A `due` that has fired stays suspended until it moves ahead. */
export function deadlinesOf(timers: readonly Timer[] = []): Deadlines {
  const soft = timers.find(({ purpose, due }) => purpose === "due" && due !== null);
  return { dueAt: soft?.due ?? deadlineIn(timers), overdue: soft?.suspended };
}

/** Null is never. */
export function earlier(a: Time | null, b: Time | null): Time | null {
  return a === null || (b !== null && b < a) ? b : a;
}
