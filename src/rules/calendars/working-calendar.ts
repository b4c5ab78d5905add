import { FIRST_DAY, LAST_DAY } from "../../values/date.js";
import { FIRST_INSTANT_MS, LAST_INSTANT_MS } from "../../values/instant.js";
import type { Meter } from "../meter.js";
import { firstWhere } from "./first-where.js";
import type { OpenDays } from "./open-days.js";
import type { ZonePeriods } from "./zone-periods.js";

const PERIOD_STEPS = 10;

/**
 * The arithmetic of a calendar, on milliseconds since the epoch and on numbered days. An instant is
 * open if the clocks then show a time that is: so an hour that they repeat counts twice, and one that
 * they skip does not count. It takes one step for each change of the clocks, and none for a day.
 */
export class WorkingCalendar {
  constructor(
    readonly name: string,
    private readonly open: OpenDays,
    private readonly zone: ZonePeriods,
  ) {}

  isOpen(time: number): boolean {
    return this.#openMs(time, time + 1, this.zone.at(time).offset) > 0;
  }

  /** Negative if `to` comes first. */
  timeBetween(from: number, to: number, meter?: Meter): number {
    if (to < from) return 0 - this.timeBetween(to, from, meter);
    let ms = 0;
    for (let time = from; time < to;) {
      meter?.spend(PERIOD_STEPS);
      const period = this.zone.at(time);
      ms += this.#openMs(time, Math.min(period.to, to), period.offset);
      time = period.to;
    }
    return ms;
  }

  /** The nearest instant that is so much open time away. Undefined if there is not enough. */
  addTime(start: number, ms: number, meter?: Meter): number | undefined {
    const sign = Math.sign(ms);
    let [time, left] = [start, Math.abs(ms)];
    while (time >= FIRST_INSTANT_MS && time <= LAST_INSTANT_MS) {
      meter?.spend(PERIOD_STEPS);
      const { from, to, offset } = this.zone.at(sign < 0 ? time - 1 : time);
      const total = this.open.msBefore(time + offset);
      const openWithin = (distance: number) =>
        Math.abs(this.open.msBefore(time + sign * distance + offset) - total);
      const room = sign < 0 ? time - from : to - time;
      const open = openWithin(room);
      if (open >= left) return time + sign * firstWhere(left, room, (it) => openWithin(it) >= left);
      left -= open;
      time += sign * room;
    }
    return undefined;
  }

  /** Negative if `to` comes first. */
  daysBetween(from: number, to: number): number {
    return this.open.daysBefore(to) - this.open.daysBefore(from);
  }

  /** For 0, the day itself if it is open, or else the next that is. Undefined if there is none. */
  addDays(day: number, count: number): number | undefined {
    // How many open days come before the one that is wanted.
    const before =
      count > 0 ? this.open.daysBefore(day + 1) + count - 1 : this.open.daysBefore(day) + count;
    const isPast = (other: number) => this.open.daysBefore(other + 1) > before;
    const found = firstWhere(FIRST_DAY - 1, LAST_DAY + 1, isPast);
    return found >= FIRST_DAY && found <= LAST_DAY ? found : undefined;
  }

  #openMs(from: number, to: number, offset: number): number {
    return this.open.msBefore(to + offset) - this.open.msBefore(from + offset);
  }
}
