import type { Config } from "../../executors/config.js";
import { executorName } from "../../executors/serving.js";
import type { Skill } from "../../ir/definition.js";
import type { Uptime } from "../../kernel/outcome.js";
import type { Database } from "../../store/database.js";
import { type FormatKind, FORMATS } from "../../store/formats.js";
import { readClaimUptime } from "../../store/work/claim-uptime.js";
import { type Offer, readWorkers, type StoredWorker } from "../../store/work/workers.js";
import { singleFlight } from "../single-flight.js";

/** A worker that has missed this much of its heartbeats is given no jobs if another will do. */
const LATE_MS = 3000;
/** Only a worker reaps, so the row of the last one to die stays. */
const GONE_MS = 30_000;
/** A longer time between two readings may have been an outage, in which nobody could connect. */
const READING_GAP_MS = 1000;

export interface KnownWorker extends StoredWorker {
  /** How long it has been disconnected while this process could read the database. */
  readonly disconnectedMs: number;
  serves(tenant: string, skill: Skill, skillVersion: number): boolean;
  reads(kind: FormatKind, format: number): boolean;
}

/** The workers of all processes, and since when external ones have been answered, as last read. */
export class Roster {
  workers: readonly KnownWorker[] = [];
  /** When the oldest of those that are alive began. */
  since: number | undefined;
  claimUptime: Uptime = { since: 0, until: 0 };
  readonly refresh: () => Promise<void>;
  private readAt = -Infinity;

  constructor(database: Database) {
    this.refresh = singleFlight(async () => {
      this.claimUptime = await readClaimUptime(database);
      const stored = await readWorkers(database);
      const sinceMs = performance.now() - this.readAt;
      const known = new Map(this.workers.map((worker) => [worker.id, worker]));
      this.readAt = performance.now();
      // The database's clock may jump, so silence is timed here from the first reading on.
      this.workers = stored.map((worker) => {
        const last = known.get(worker.id);
        const isSilent = last?.heartbeatAt === worker.heartbeatAt;
        const silentMs = isSilent
          ? last.silentMs + sinceMs
          : Math.min(Math.max(0, worker.silentMs), sinceMs);
        const disconnectedMs =
          isSilent && last.isDisconnected
            ? last.disconnectedMs + Math.min(sinceMs, READING_GAP_MS)
            : 0;
        return knownWorkerOf({ ...worker, silentMs }, disconnectedMs);
      });
      const starts = this.workers.flatMap((it) => (it.silentMs < LATE_MS && it.offer.since) || []);
      this.since = starts.length > 0 ? Math.min(...starts) : undefined;
    });
  }

  get ageMs(): number {
    return performance.now() - this.readAt;
  }
}

export function offerOf({ handlers = {}, models = {}, tenants }: Config): Offer {
  return {
    handlers: Object.keys(handlers),
    models: Object.keys(models),
    tenants,
    formats: FORMATS,
  };
}

/** Which skills a configuration serves depends only on the names in it. */
function knownWorkerOf(worker: StoredWorker, disconnectedMs: number): KnownWorker {
  const { handlers, models, tenants, formats } = worker.offer;
  const outline: Config = {
    handlers: Object.fromEntries(handlers.map((name) => [name, () => {}])),
    models: Object.fromEntries(models.map((model) => [model, { model }])),
    tenants,
  };
  return {
    ...worker,
    disconnectedMs,
    hasRoom: worker.hasRoom && worker.silentMs < LATE_MS,
    serves: (tenant, skill, version) =>
      worker.silentMs < GONE_MS && executorName(outline, tenant, skill, version) !== undefined,
    reads: (kind, format) => worker.silentMs < GONE_MS && format <= (formats?.[kind] ?? 1),
  };
}
