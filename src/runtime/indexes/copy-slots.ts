/** Enough to fill the commits that are in flight, and few enough for other work to get its turn. */
const COPIES_AT_ONCE = 1500;

/** Bounds the copies that all of a process's fan-outs have in the queue. First come, first served. */
export class CopySlots {
  private taken = 0;
  private readonly waiting: { readonly count: number; readonly start: () => void }[] = [];

  /** Those who wait are started in the order of their calls. */
  async hold<Result>(count: number, send: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.push({ count, start });
      this.startWaiting();
    });
    try {
      return await send();
    } finally {
      this.taken -= count;
      this.startWaiting();
    }
  }

  private startWaiting(): void {
    while (this.waiting.length > 0 && this.taken < COPIES_AT_ONCE) {
      const { count, start } = this.waiting.shift()!;
      this.taken += count;
      start();
    }
  }
}
