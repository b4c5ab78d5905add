import type { Config } from "../../executors/config.js";
import { executorName } from "../../executors/serving.js";
import type { Skill } from "../../ir/definition.js";
import type { Database } from "../../store/database.js";
import { type Offer, readWorkers, type StoredWorker } from "../../store/work/workers.js";
import { singleFlight } from "../single-flight.js";

/** A worker that has missed this much of its heartbeats is given no jobs if another will do. */
const DOUBTFUL_MS = 3000;
/** Only a worker reaps, so the row of the last one to die stays. */
const GONE_MS = 30_000;

export interface Colleague extends StoredWorker {
  serves(tenant: string, skill: Skill, skillVersion: number): boolean;
}

/** The workers of all processes, as last read. */
export class Roster {
  workers: readonly Colleague[] = [];
  readonly refresh: () => Promise<void>;
  private askedAt = -Infinity;

  constructor(database: Database) {
    this.refresh = singleFlight(async () => {
      this.askedAt = performance.now();
      this.workers = (await readWorkers(database)).map(colleagueOf);
    });
  }

  async refreshIfOlderThan(ms: number): Promise<void> {
    if (performance.now() - this.askedAt >= ms) await this.refresh();
  }
}

export function offerOf({ handlers = {}, models = {}, tenants }: Config): Offer {
  return { handlers: Object.keys(handlers), models: Object.keys(models), tenants };
}

/** Which skills a configuration serves depends only on the names in it. */
function colleagueOf(worker: StoredWorker): Colleague {
  const { handlers, models, tenants } = worker.offer;
  const outline: Config = {
    handlers: Object.fromEntries(handlers.map((name) => [name, () => {}])),
    models: Object.fromEntries(models.map((model) => [model, { model }])),
    tenants,
  };
  return {
    ...worker,
    hasRoom: worker.hasRoom && worker.silentMs < DOUBTFUL_MS,
    serves: (tenant, skill, version) =>
      worker.silentMs < GONE_MS && executorName(outline, tenant, skill, version) !== undefined,
  };
}
