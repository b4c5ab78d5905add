import pg from "pg";
import type { Database, Queryable } from "../../store/database.js";
import { ConnectionFailure, wasCancelled } from "../../store/failures.js";
import type { Viewer } from "../../store/reads/viewer.js";
import { isWritePathBusy } from "../../store/reports/write-load.js";
import { restAfter } from "../../store/rest-after.js";
import { inTransaction } from "../../store/transaction.js";
import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { FairQueue } from "../queue/fair-queue.js";

/** While the write path is busy, a process runs reports on its database for this share of the time. */
const BUSY_SHARE = 0.05;
/** So that the few quick reports of one screen need not wait for each other. */
const FORGIVEN_REST_MS = 5000;
const MOST_WAITING_OF_TENANT = 32;

/** One core, and hash tables for the groups. */
const PLANS = `set transaction read only; set local jit = off; set local work_mem = '64MB';
  set local max_parallel_workers_per_gather = 0; set local enable_sort = off`;
/** A missing table, and a missing column. */
const SCHEMA_FAULTS = ["42P01", "42703"];

/** Runs reports where, and when, they keep out of the write path's way. Tenants take turns. */
export class ReportRunner {
  /** Each starts a report, and says whether its caller was still waiting. */
  private readonly waiting = new FairQueue<() => boolean>();
  private readonly counts = new Map<string, number>();
  private running = 0;
  private restsUntil = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly database: Pick<Database, "pool" | "replicaPool">,
    private readonly limits: Limits,
  ) {}

  /** Makes a read for a viewer into one that takes its turn. */
  paced<Rest extends unknown[], Result>(
    read: (client: Queryable, viewer: Viewer, ...rest: Rest) => Promise<Result>,
  ): (viewer: Viewer, ...rest: Rest) => Promise<Result> {
    return async (viewer, ...rest) => {
      await this.turnOf(viewer.tenant);
      try {
        return await this.run((client) => read(client, viewer, ...rest));
      } finally {
        this.running--;
        this.admit();
      }
    };
  }

  private turnOf(tenant: string): Promise<void> {
    const count = this.counts.get(tenant) ?? 0;
    const longestWaitMs = this.limits.reportSeconds * 1000;
    if (count >= MOST_WAITING_OF_TENANT || this.restMs > longestWaitMs) throw this.noTurn();
    this.counts.set(tenant, count + 1);
    return new Promise((resolve, reject) => {
      let hasGivenUp = false;
      const timer = setTimeout(() => {
        hasGivenUp = true;
        reject(this.noTurn());
      }, longestWaitMs);
      this.waiting.push(tenant, () => {
        clearTimeout(timer);
        this.counts.set(tenant, this.counts.get(tenant)! - 1);
        resolve();
        return !hasGivenUp;
      });
      this.admit();
    });
  }

  private get restMs(): number {
    return this.restsUntil - FORGIVEN_REST_MS - performance.now();
  }

  private noTurn(): Refusal {
    const message =
      this.restMs > 0
        ? `reports are giving way to a heavy load: try again in ${Math.ceil(this.restMs / 1000)} s, ` +
          "or have them read a replica (WAYBILL_REPORT_URL)"
        : "too many reports are waiting: try again soon";
    return new Refusal("UNAVAILABLE", message);
  }

  private admit(): void {
    clearTimeout(this.timer);
    const atOnce = this.database.replicaPool?.options.max ?? 1;
    while (this.running < atOnce && this.waiting.size > 0) {
      if (this.restMs > 0) {
        this.timer = setTimeout(() => this.admit(), this.restMs).unref();
        return;
      }
      if (this.waiting.shift()!()) this.running++;
    }
  }

  private async run<Result>(read: (client: Queryable) => Promise<Result>): Promise<Result> {
    const { pool, replicaPool } = this.database;
    const { reportSeconds } = this.limits;
    const began = performance.now();
    try {
      return await inTransaction(replicaPool ?? pool, async (client) => {
        await client.query(`${PLANS}; set local statement_timeout = ${reportSeconds * 1000}`);
        return read(client);
      });
    } catch (error) {
      if (wasCancelled(error)) {
        throw new Refusal(
          "LIMIT_EXCEEDED",
          `this report takes more than ${reportSeconds} s (${limitName("reportSeconds")}): choose ` +
            "a shorter period or, soon after an upgrade or a heavy load, try again later",
        );
      }
      if (replicaPool && error instanceof ConnectionFailure) {
        throw new Refusal("UNAVAILABLE", "the database at WAYBILL_REPORT_URL cannot be reached");
      }
      if (replicaPool && error instanceof pg.DatabaseError && SCHEMA_FAULTS.includes(error.code!)) {
        const fault = "is not a replica of Waybill's, or has yet to get the last migration";
        throw new Refusal("UNAVAILABLE", `the database at WAYBILL_REPORT_URL ${fault}`);
      }
      throw error;
    } finally {
      const workMs = performance.now() - began;
      if (!replicaPool && (await isWritePathBusy(pool))) {
        this.restsUntil = Math.max(this.restsUntil, began) + workMs + restAfter(workMs, BUSY_SHARE);
      }
    }
  }
}
