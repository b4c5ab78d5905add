import { setImmediate as nextTurn } from "node:timers/promises";

const STARTS_AT_ONCE = 16;
/** How long the starts of one commit may keep the thread before other callers are served. */
const SLICE_MS = 100;

/**
 * One commit can start thousands of attempts. If their handlers were all called in one loop, all
 * their results would be in the heap before the first could be packed.
 */
export class StartPacer {
  private count = 0;
  private turn: Promise<void> | undefined;
  private sliceEndsAt = 0;

  /** What the next attempt must wait for, if anything. With quick handlers it is a few microtasks. */
  next(): Promise<void> | undefined {
    if (this.count === 0) queueMicrotask(this.reset);
    if (++this.count % STARTS_AT_ONCE !== 0) return this.turn;
    if (!this.turn) this.beginSlice();
    return (this.turn = (this.turn ?? Promise.resolve()).then(this.yieldIfDue));
  }

  private readonly yieldIfDue = () =>
    performance.now() < this.sliceEndsAt ? undefined : nextTurn().then(this.beginSlice);

  private readonly beginSlice = () => {
    this.sliceEndsAt = performance.now() + SLICE_MS;
  };

  private readonly reset = () => {
    this.count = 0;
    this.turn = undefined;
  };
}
