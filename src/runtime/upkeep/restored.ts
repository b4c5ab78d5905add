import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "../../kernel/commands.js";
import type { Database } from "../../store/database.js";
import { forgetOrigin, recordOrigin } from "../../store/upkeep/origin.js";
import {
  analyseTables,
  countHeld,
  type FoundCase,
  markInboxRepeatRisk,
  readMovingCases,
  readRelaying,
  renewEpoch,
} from "../../store/upkeep/restoration.js";
import { readWorkers, removeWorkers } from "../../store/work/workers.js";
import type { Engine } from "../engine.js";
import { BACKSTOP_MS } from "../work/work-after-commit.js";

export interface Restored {
  /** Those that are now UNKNOWN. */
  readonly deliveries: number;
  /** The unrepeatable ones that now hold. */
  readonly tasks: number;
  /** Those that were alive in the backup. The next worker ends their attempts as LOST. */
  readonly workers: number;
}

const CASES_AT_ONCE = 1000;
const RELAY_POLL_MS = 50;

/**
 * Makes a restored backup safe to serve. No process runs or sends anything until its last step, so
 * it can be interrupted and repeated.
 */
export async function markRestored(database: Database, engine: Engine): Promise<Restored> {
  const { pool } = database;
  await forgetOrigin(pool);
  await renewEpoch(pool);
  const workers = await readWorkers(database);
  await removeWorkers(database, workers);
  await analyseTables(pool);
  const before = await countHeld(pool);
  await markInboxRepeatRisk(pool);
  await holdRepeats(database, engine);
  await finishRelays(database, engine);
  const after = await countHeld(pool);
  await recordOrigin(pool);
  return {
    deliveries: after.deliveries - before.deliveries,
    tasks: after.tasks - before.tasks,
    workers: workers.length,
  };
}

async function holdRepeats({ pool }: Database, engine: Engine): Promise<void> {
  let last: FoundCase | undefined;
  do {
    // The wake of an overdue case may have been put off by this much. An early one does nothing.
    const wakesBy = engine.now() + BACKSTOP_MS.most;
    const cases = await readMovingCases(pool, wakesBy, last, CASES_AT_ONCE);
    await executeOnEach(engine, cases, { kind: "restored" });
    last = cases.at(-1);
  } while (last);
}

/** What a rule publishes may make another case send. The engine relays it in the background. */
async function finishRelays({ pool }: Database, engine: Engine): Promise<void> {
  for (let cases; (cases = await readRelaying(pool, CASES_AT_ONCE)).length > 0;) {
    await executeOnEach(engine, cases, { kind: "wake" });
    await sleep(RELAY_POLL_MS);
  }
}

function executeOnEach(engine: Engine, cases: readonly FoundCase[], command: Command) {
  // Without the answers, which would keep the facts of all the cases in memory.
  return Promise.all(
    cases.map(async ({ tenant, address }) => {
      await engine.execute(tenant, address, command);
    }),
  );
}
