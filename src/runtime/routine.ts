import type { Loop } from "./loops.js";

const EARLY_MS = 2;

/** Repeats a round of work until it is stopped. Rounds never overlap. */
export class Routine {
  private timer: NodeJS.Timeout | undefined;
  private dueAt = Infinity;
  private running: Promise<unknown> | undefined;
  private stopped = false;

  constructor(
    private readonly loop: Loop,
    private readonly everyMs: number,
    private readonly round: () => Promise<unknown>,
  ) {}

  /** Starts a round within `delayMs`, or as soon after that as the one under way has ended. */
  within(delayMs: number): void {
    const dueAt = performance.now() + Math.min(delayMs, this.everyMs);
    if (dueAt >= this.dueAt) return;
    this.dueAt = dueAt;
    if (!this.running) this.arm();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private arm(): void {
    clearTimeout(this.timer);
    if (this.stopped) return;
    this.timer = setTimeout(
      () => this.run(),
      Math.max(0, Math.ceil(this.dueAt - performance.now())),
    );
  }

  private run(): void {
    // On the beat, so that an idle process wakes once for all its routines. A timer may be early.
    this.dueAt = (Math.floor((performance.now() + EARLY_MS) / this.everyMs) + 1) * this.everyMs;
    this.running = Promise.resolve()
      .then(() => this.loop.run(this.round))
      .finally(() => {
        this.running = undefined;
        this.arm();
      });
  }
}
