import type { Changes } from "../kernel/outcome.js";
import type { Time } from "../kernel/rows.js";

const MOST_AT_ONE_INSTANT = 25_000;
const MOST_IN_ONE_RUN = 250_000;
/** A wide `each` has that much more to do, and is no sign of a loop. */
const MORE_FOR_EACH_ITEM = 20;

export class NeverAtRest extends Error {
  override readonly name = "NeverAtRest";
}

/** Counts the transitions of one run of a simulation, and gives up on one that has no end. */
export class TransitionLimit {
  #inRun = 0;
  #atInstant = 0;
  #instant: Time | undefined;
  #widest = 0;

  reset(): void {
    this.#inRun = this.#atInstant = 0;
  }

  count(now: Time, changes: Changes | null): void {
    if (now !== this.#instant) [this.#instant, this.#atInstant] = [now, 0];
    for (const frame of changes?.frames ?? []) {
      if (frame.kind !== "fan") continue;
      this.#widest = Math.max(this.#widest, frame.items?.values.length ?? 0);
    }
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
}
