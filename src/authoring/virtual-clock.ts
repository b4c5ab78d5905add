import TinyQueue from "tinyqueue";
import type { Time } from "../kernel/rows.js";

/** One that gives a promise is done only when that has settled. */
export type Errand = () => void | Promise<void>;

interface Entry {
  readonly time: Time;
  readonly order: number;
  readonly errand: Errand;
}

/** Time that moves only when asked to, and what is to be done as it passes. */
export class VirtualClock {
  #now: Time;
  #added = 0;
  readonly #entries = new TinyQueue<Entry>([], (a, b) => a.time - b.time || a.order - b.order);

  constructor(now: Time) {
    this.#now = now;
  }

  get now(): Time {
    return this.#now;
  }

  /** Errands of one instant are done in the order in which they were added, unless given one. */
  at(time: Time, errand: Errand, order = this.#added++): void {
    this.#entries.push({ time: Math.max(time, this.#now), order, errand });
  }

  soon(errand: Errand): void {
    this.at(this.#now, errand);
  }

  /** Moves on to `end`, which is included. Stops after each errand, to give what that gave. */
  *runTo(end: Time): Generator<ReturnType<Errand>, void> {
    while ((this.#entries.peek()?.time ?? Infinity) <= end) {
      const { time, errand } = this.#entries.pop()!;
      this.#now = time;
      yield errand();
    }
    this.#now = Math.max(this.#now, end);
  }
}
