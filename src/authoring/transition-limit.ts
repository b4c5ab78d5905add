import { SCHEDULE_CASE } from "../kernel/messages/address.js";
import type { Changes } from "../kernel/outcome.js";
import type { Time } from "../kernel/rows.js";

const MOST_AT_ONE_INSTANT = 25_000;
const MOST_IN_ONE_RUN = 250_000;
/** A wide `each` has that much more to do, and is no sign of a loop. */
const MORE_FOR_EACH_ITEM = 20;
/** Nor is what a tick sets off. */
const MORE_FOR_EACH_TICK = 10;
const MOST_TICKS = 50_000;

export class NeverAtRest extends Error {
  override readonly name = "NeverAtRest";
}

/** Counts the transitions of one run of a simulation, and gives up on one that has no end. */
export class TransitionLimit {
  #inRun = 0;
  #atInstant = 0;
  #instant: Time | undefined;
  #widest = 0;
  #ticks = 0;

  reset(): void {
    this.#inRun = this.#atInstant = this.#ticks = 0;
  }

  count(now: Time, changes: Changes | null): void {
    if (now !== this.#instant) [this.#instant, this.#atInstant] = [now, 0];
    for (const frame of changes?.frames ?? []) {
      if (frame.kind !== "fan") continue;
      this.#widest = Math.max(this.#widest, frame.items?.values.length ?? 0);
    }
    if (changes?.case.type === SCHEDULE_CASE) this.#countTicks(changes);
    const more = this.#widest * MORE_FOR_EACH_ITEM;
    if (++this.#atInstant > MOST_AT_ONE_INSTANT + more) {
      const made = `${MOST_AT_ONE_INSTANT + more} transitions with no time passing`;
      throw new NeverAtRest(`it never comes to rest: there have been ${made}`);
    }
    if (++this.#inRun > MOST_IN_ONE_RUN + more) {
      const made = `${MOST_IN_ONE_RUN + more} transitions in one move of the clock`;
      throw new NeverAtRest(`it never comes to rest: there have been ${made}`);
    }
  }

  #countTicks({ events }: Changes): void {
    for (const { kind, data } of events) {
      if (kind !== "SCHEDULE_FIRED") continue;
      this.#inRun = Math.max(0, this.#inRun - MORE_FOR_EACH_TICK);
      if (++this.#ticks <= MOST_TICKS) continue;
      const fired = `${MOST_TICKS} ticks have fired in one move of the clock, the last of ${data.schedule}`;
      throw new NeverAtRest(`${fired}: advance by less`);
    }
  }
}
