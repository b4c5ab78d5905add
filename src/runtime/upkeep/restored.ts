import { setTimeout as pause } from "node:timers/promises";
import type { Database } from "../../store/database.js";
import {
  type AcceptedDelivery,
  analyseTables,
  type FoundCase,
  readAccepted,
  readRelaying,
  readWaking,
  renewEpoch,
  type WakingCase,
} from "../../store/upkeep/restoration.js";
import { readWorkers, removeWorkers } from "../../store/work/workers.js";
import { Refusal } from "../../values/refusal.js";
import type { Engine } from "../engine.js";
import { BACKSTOP_MS } from "../work/follow-up.js";

export interface Restored {
  /** Those that are now UNKNOWN. */
  readonly deliveries: number;
  /** Those that were alive in the backup. The next worker ends their attempts as LOST. */
  readonly workers: number;
}

const AT_ONCE = 1000;
const RELAY_POLL_MS = 50;

/** Makes a restored backup safe to serve. It can be repeated. The engine must be no worker. */
export async function markRestored(database: Database, engine: Engine): Promise<Restored> {
  await renewEpoch(database.pool);
  const workers = (await readWorkers(database)).map(({ id }) => id);
  await removeWorkers(database, workers);
  await analyseTables(database.pool);
  await wakeDueCases(database, engine);
  let deliveries = 0;
  // A command first fires its case's overdue timers, so each round may leave more to do.
  for (;;) {
    await finishRelays(database, engine);
    const found = await readAccepted(database.pool, AT_ONCE);
    if (found.length === 0) return { deliveries, workers: workers.length };
    const doubted = await Promise.all(found.map((delivery) => doubt(engine, delivery)));
    deliveries += doubted.filter(Boolean).length;
  }
}

/** The timers that have come due since the backup may have fired, and their sends gone out. */
async function wakeDueCases({ pool }: Database, engine: Engine): Promise<void> {
  let last: WakingCase | undefined;
  do {
    // The wake of an overdue case may have been put off by this much. An early one does nothing.
    const by = Math.ceil(engine.now()) + BACKSTOP_MS.most;
    const cases = await readWaking(pool, by, last, AT_ONCE);
    await wake(engine, cases);
    last = cases.at(-1);
  } while (last);
}

/** What a rule publishes may make another case send. The engine relays it in the background. */
async function finishRelays({ pool }: Database, engine: Engine): Promise<void> {
  for (let cases; (cases = await readRelaying(pool, AT_ONCE)).length > 0;) {
    await wake(engine, cases);
    await pause(RELAY_POLL_MS);
  }
}

async function wake(engine: Engine, cases: readonly FoundCase[]): Promise<void> {
  await Promise.all(
    cases.map(({ tenant, address }) => engine.execute(tenant, address, { kind: "wake" })),
  );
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
