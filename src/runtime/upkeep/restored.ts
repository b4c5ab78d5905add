import type { Database } from "../../store/database.js";
import {
  type AcceptedDelivery,
  analyseTables,
  readAccepted,
  renewEpoch,
} from "../../store/upkeep/restoration.js";
import { readWorkers, removeWorkers } from "../../store/work/workers.js";
import { Refusal } from "../../values/refusal.js";
import type { Engine } from "../engine.js";

export interface Restored {
  /** Those that are now UNKNOWN. */
  readonly deliveries: number;
  /** Those that were alive in the backup. The next worker ends their attempts as LOST. */
  readonly workers: number;
}

const DELIVERIES_AT_ONCE = 1000;

/** Makes a restored backup safe to serve. It can be repeated. The engine must be no worker. */
export async function markRestored(database: Database, engine: Engine): Promise<Restored> {
  await renewEpoch(database.pool);
  const workers = (await readWorkers(database)).map(({ id }) => id);
  await removeWorkers(database, workers);
  await analyseTables(database.pool);
  let deliveries = 0;
  // A command first fires its case's overdue timers, whose sends may have gone out already too.
  for (let found; (found = await readAccepted(database.pool, DELIVERIES_AT_ONCE)).length > 0;) {
    const doubted = await Promise.all(found.map((delivery) => doubt(engine, delivery)));
    deliveries += doubted.filter(Boolean).length;
  }
  return { deliveries, workers: workers.length };
}

/** False if it has been settled meanwhile. */
async function doubt(engine: Engine, { tenant, address, id }: AcceptedDelivery): Promise<boolean> {
  try {
    await engine.execute(tenant, address, {
      kind: "settleDelivery",
      actor: "db restored",
      deliveryId: id,
      state: "UNKNOWN",
      error: "the database was restored from a backup in which it was still to be sent",
      askAt: Math.floor(engine.now()),
    });
    return true;
  } catch (error) {
    if (error instanceof Refusal && error.code === "CONFLICT") return false;
    throw error;
  }
}
