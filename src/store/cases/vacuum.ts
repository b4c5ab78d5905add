import type pg from "pg";
import { restAfter } from "../rest-after.js";

const WORTH_A_VACUUM = 1000;
/** The share of the time that vacuums may take, which bounds their cost at any size. */
const VACUUM_SHARE = 1 / 100;

/**
 * Frees the space of frames that have ended. Under load they go by the thousand each second, and
 * autovacuum calls once a minute at most. Meanwhile the table would grow with churn.
 */
export class Vacuum {
  private endedFrames = 0;
  private restsUntil = 0;
  private client: pg.PoolClient | undefined;
  private stopped = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly onError: (error: unknown) => void,
  ) {}

  note(endedFrames: number): void {
    this.endedFrames += endedFrames;
    if (this.endedFrames < WORTH_A_VACUUM || performance.now() < this.restsUntil) return;
    const startedAt = performance.now();
    this.endedFrames = 0;
    this.restsUntil = Infinity;
    void this.run()
      .catch((error: unknown) => this.stopped || this.onError(error))
      .finally(() => {
        const now = performance.now();
        this.restsUntil = now + restAfter(now - startedAt, VACUUM_SHARE);
      });
  }

  /** Hangs up on a vacuum that is under way, which on a large table would hold up the exit. */
  stop(): void {
    this.stopped = true;
    this.release(true);
  }

  private async run(): Promise<void> {
    this.client = await this.pool.connect();
    try {
      if (!this.stopped)
        await this.client.query("vacuum (skip_locked, truncate off) waybill.frames");
    } finally {
      this.release(false);
    }
  }

  private release(destroy: boolean): void {
    this.client?.release(destroy);
    this.client = undefined;
  }
}
