import type pg from "pg";

/** By table: how many of its short-lived rows a commit has ended. */
export interface Spent {
  readonly seats: number;
  readonly frames: number;
}

const WORTH_A_VACUUM = 1000;
/** A table rests this many times as long as its vacuum took, which bounds the cost at any size. */
const REST = 100;

/**
 * Frees the space of seats and frames that have ended. Under load they go by the thousand each
 * second, and autovacuum calls once a minute at most. Meanwhile the tables would grow with churn,
 * and every list of tasks would read past the dead seats.
 */
export class Vacuum {
  private readonly tables = (["seats", "frames"] as const).map((name) => ({
    name,
    spent: 0,
    restsUntil: 0,
  }));
  private readonly clients = new Set<pg.PoolClient>();
  private stopped = false;

  constructor(
    private readonly pool: pg.Pool,
    private readonly onError: (error: unknown) => void,
  ) {}

  note(spent: Spent): void {
    for (const table of this.tables) {
      table.spent += spent[table.name];
      if (table.spent < WORTH_A_VACUUM || performance.now() < table.restsUntil) continue;
      const startedAt = performance.now();
      table.spent = 0;
      table.restsUntil = Infinity;
      void this.run(table.name)
        .catch((error: unknown) => this.stopped || this.onError(error))
        .finally(() => (table.restsUntil = startedAt + (performance.now() - startedAt) * REST));
    }
  }

  /** Hangs up on a vacuum that is under way, which on a large table would hold up the exit. */
  stop(): void {
    this.stopped = true;
    for (const client of this.clients) this.release(client, true);
  }

  private async run(table: string): Promise<void> {
    const client = await this.pool.connect();
    this.clients.add(client);
    try {
      if (!this.stopped) await client.query(`vacuum (skip_locked, truncate off) waybill.${table}`);
    } finally {
      this.release(client, false);
    }
  }

  private release(client: pg.PoolClient, destroy: boolean): void {
    if (this.clients.delete(client)) client.release(destroy);
  }
}
