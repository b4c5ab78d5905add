import type { Calendar, DateRange, Hours } from "../../ir/calendar.js";
import { DAY_MS, dateToDay, FIRST_DAY, LAST_DAY, weekdayOf } from "../../values/date.js";
import { MINUTE_MS } from "../../values/duration.js";
import { firstWhere } from "./first-where.js";

/** Seven days that repeat, with running totals: entry 0 is zero, and entry 7 the whole week's. */
interface Week {
  readonly hours: readonly Hours[];
  readonly days: readonly number[];
  readonly ms: readonly number[];
}

/** From its first day until the next stretch, one week repeats. */
interface Stretch {
  readonly first: number;
  readonly week: Week;
  /** What to add to the week's own running totals, to continue those of the stretch before. */
  readonly days: number;
  readonly ms: number;
}

type Unit = "days" | "ms";

/** Earlier than any local time, whatever the zone. */
const DAWN = FIRST_DAY - 2;
const CLOSED = everyDay([]);

/**
 * A calendar as running totals over local time, which has no zone and whose clock never changes.
 * What is open between two points is the difference of two totals, however far apart they are.
 */
export class OpenDays {
  readonly #stretches: Stretch[] = [];

  /** `alsoClosed` are dates that count as if the calendar had listed them under `closed`. */
  constructor(calendar: Calendar, alsoClosed: readonly string[] = []) {
    const usual = weekOf(calendar.week);
    const closed = [...calendar.closed, ...alsoClosed.map((date) => ({ from: date, to: date }))];
    // Ends come first, since dated hours may begin on the day after others end.
    const changes = [
      ...closed.map((range) => ({ day: dayAfter(range), closings: -1, dated: undefined })),
      ...closed.map(({ from }) => ({ day: dateToDay(from), closings: 1, dated: undefined })),
      ...calendar.dates.map((range) => ({ day: dayAfter(range), closings: 0, dated: null })),
      ...calendar.dates.map(({ from, hours }) => ({
        day: dateToDay(from),
        closings: 0,
        dated: everyDay(hours),
      })),
    ].sort((left, right) => left.day - right.day);

    this.#stretches.push({ first: DAWN, week: usual, days: 0, ms: 0 });
    let closings = 0;
    let dated: Week | null = null;
    for (const change of changes) {
      closings += change.closings;
      if (change.dated !== undefined) dated = change.dated;
      this.#continueWith(dated ?? (closings > 0 ? CLOSED : usual), change.day);
    }
  }

  get isEverOpen(): boolean {
    return this.daysBefore(LAST_DAY + 1) > this.daysBefore(FIRST_DAY);
  }

  /** A running total of open days. */
  daysBefore(day: number): number {
    return totalIn(this.#stretchAt(day), "days", day);
  }

  /** A running total of open milliseconds. */
  msBefore(localTime: number): number {
    const day = Math.floor(localTime / DAY_MS);
    const stretch = this.#stretchAt(day);
    const today = openMsIn(stretch.week.hours[weekdayOf(day) - 1]!, localTime - day * DAY_MS);
    return totalIn(stretch, "ms", day) + today;
  }

  #stretchAt(day: number): Stretch {
    const stretches = this.#stretches;
    return stretches[firstWhere(1, stretches.length, (at) => stretches[at]!.first > day) - 1]!;
  }

  #continueWith(week: Week, first: number): void {
    const last = this.#stretches.at(-1)!;
    if (week === last.week) return;
    const carried = (unit: Unit) => totalIn(last, unit, first) - totalOf(week, unit, first);
    this.#stretches.push({ first, week, days: carried("days"), ms: carried("ms") });
  }
}

function dayAfter({ to }: DateRange): number {
  return dateToDay(to) + 1;
}

function everyDay(hours: Hours): Week {
  return weekOf(Array.from({ length: 7 }, () => hours));
}

function weekOf(hours: readonly Hours[]): Week {
  const [days, ms] = [[0], [0]];
  for (const day of hours) {
    days.push(days.at(-1)! + (day.length > 0 ? 1 : 0));
    ms.push(ms.at(-1)! + openMsIn(day, DAY_MS));
  }
  return { hours, days, ms };
}

/** From midnight until so long after it. */
function openMsIn(hours: Hours, until: number): number {
  let ms = 0;
  for (const span of hours) {
    ms += Math.max(0, Math.min(span[1] * MINUTE_MS, until) - span[0] * MINUTE_MS);
  }
  return ms;
}

function totalIn(stretch: Stretch, unit: Unit, day: number): number {
  return stretch[unit] + totalOf(stretch.week, unit, day);
}

/** Before this day, had the week repeated since the first day of year 1, which was a Monday. */
function totalOf(week: Week, unit: Unit, day: number): number {
  const totals = week[unit];
  return Math.floor((day - FIRST_DAY) / 7) * totals[7]! + totals[weekdayOf(day) - 1]!;
}
