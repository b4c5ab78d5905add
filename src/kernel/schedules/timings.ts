import { nextTick } from "../../rules/ticks/next-tick.js";
import type { Ticker } from "../frames.js";
import type { Time } from "../rows.js";

type Timings = Ticker["timings"];

/** Each tick comes from the timing that was in force at its time. */
export function tickAfter(timings: Timings, after: Time): Time | null {
  for (const [index, timing] of timings.entries()) {
    const tick = nextTick(timing, Math.max(after, timing.from));
    if (tick !== null && tick <= (timings[index + 1]?.from ?? Infinity)) return tick;
  }
  return null;
}

/** The latest tick from `first` up to `limit`. It halves the time, so a long outage costs little. */
export function latestTick(timings: Timings, first: Time, limit: Time): Time {
  let [latest, end] = [first, limit];
  while (latest < end) {
    const middle = Math.floor((latest + end) / 2);
    const tick = tickAfter(timings, middle);
    if (tick !== null && tick <= end) latest = tick;
    else end = middle;
  }
  return latest;
}

/** Leaves out those that were replaced before this tick. */
export function timingsFrom(timings: Timings, tick: Time | null): Timings {
  return timings.filter((_, index) => (timings[index + 1]?.from ?? Infinity) >= (tick ?? Infinity));
}
