import { DAY_MS } from "../../values/date.js";
import { remember } from "../../values/per-type.js";
import { zonedAt } from "../builtins/zones.js";

/** A time in which a zone's clocks do not change. It includes `from` and not `to`. */
export interface Period {
  readonly from: number;
  readonly to: number;
  /** Local time, less UTC. */
  readonly offset: number;
}

/**
 * Before the first of these years, and from the second on, no zone has a rule that is not the same
 * every year. Within 28 years from either, each kind of year occurs.
 */
const [QUIET_PAST, QUIET_FUTURE] = [1801, 2101];
const KINDS_WITHIN = 28;

/** The offsets of a zone from UTC. Temporal is slow to find a change, so each year is asked once. */
export class ZonePeriods {
  readonly #years = new Map<number, readonly Period[]>();

  constructor(private readonly zone: string) {}

  /** A period also ends with its year. */
  at(time: number): Period {
    return this.#periodsOf(new Date(time).getUTCFullYear()).find(({ to }) => time < to)!;
  }

  #periodsOf(year: number): readonly Period[] {
    return remember(this.#years, year, this.#findPeriods, year);
  }

  readonly #findPeriods = (year: number): Period[] => {
    const model = modelFor(year);
    if (model === year) return periodsBetween(startOf(year), startOf(year + 1), this.zone);
    const shift = startOf(year) - startOf(model);
    return this.#periodsOf(model).map(({ from, to, offset }) => ({
      from: from + shift,
      to: to + shift,
      offset,
    }));
  };
}

function periodsBetween(start: number, end: number, zone: string): Period[] {
  const periods: Period[] = [];
  for (let from = start; from < end; from = periods.at(-1)!.to) {
    const local = zonedAt(from, zone);
    const to = Math.min(local.getTimeZoneTransition("next")?.epochMilliseconds ?? end, end);
    periods.push({ from, to, offset: local.offsetNanoseconds / 1e6 });
  }
  return periods;
}

/** A year whose clocks change as this one's do, so that thousands of years cost only a few hundred. */
function modelFor(year: number): number {
  if (year >= QUIET_PAST && year < QUIET_FUTURE) return year;
  const first = year < QUIET_PAST ? QUIET_PAST : QUIET_FUTURE;
  const kind = kindOf(year);
  let model = first;
  while (model < first + KINDS_WITHIN && kindOf(model) !== kind) model += 1;
  return model;
}

/** Years are of one kind if they begin on the same weekday and are equally long. */
function kindOf(year: number): number {
  const start = startOf(year);
  return new Date(start).getUTCDay() + (7 * (startOf(year + 1) - start)) / DAY_MS;
}

function startOf(year: number): number {
  return new Date(0).setUTCFullYear(year);
}
