const STARTS_AT_ONCE = 32;

/**
 * One commit can start thousands of attempts. If their handlers were all called in one loop, all
 * their results would be in the heap before the first could be packed.
 */
export class StartPacer {
  private count = 0;
  private turn: Promise<void> | undefined;

  /** What the next attempt must wait for, if anything. The wait is a few microtasks. */
  next(): Promise<void> | undefined {
    if (this.count === 0) queueMicrotask(this.reset);
    if (++this.count % STARTS_AT_ONCE === 0) {
      this.turn = (this.turn ?? Promise.resolve()).then(() => {});
    }
    return this.turn;
  }

  private readonly reset = () => {
    this.count = 0;
    this.turn = undefined;
  };
}
