import type { Time } from "../kernel/rows.js";

/** The database's clock, carried forward by this machine's monotonic one. */
export class Clock {
  private offset = -Infinity;

  now(): Time {
    return Math.floor(performance.now() + this.offset);
  }

  /**
   * The database read `time` at some moment since `askedAt`, which bounds the offset. It moves no
   * further than those bounds demand, so a slow answer does not set the clock back.
   */
  correct(time: Time, askedAt: number): void {
    const least = time - performance.now();
    const most = time + 1 - askedAt;
    if (this.offset < least || this.offset > most) this.offset = least;
  }
}
