import { setTimeout as sleep } from "node:timers/promises";
import type { Rig } from "./rig.js";
import type { Supervised } from "./supervised.js";

/** Past the five seconds after which PostgreSQL ends a silent transaction. */
const API_FREEZE_MS = 6000;

const WORKER_OF = `
  select id from waybill.workers w where offer::jsonb -> 'handlers' ? $1 and exists (
    select from waybill.tasks
    where tenant = 'acme' and state = 'RUNNING' and step in ('part', 'last') and worker = w.id
  )`;
const TRACES_OF = `
  select from waybill.workers where id = $1
  union all
  select from waybill.tasks where tenant = 'acme' and state = 'RUNNING' and worker = $1 limit 1`;

export interface Blow {
  readonly rig: Rig;
  readonly victim: Supervised;
  /** A seeded number from 0 to 1, for whatever in the fault may vary. */
  readonly chance: number;
}

/** Each does its harm and then mends what an operator would. */
export const FAULTS = {
  async "kill -9"({ rig, victim }: Blow) {
    const worker = await busyWorker(rig, victim);
    const killedAt = Date.now();
    await victim.stop("SIGKILL");
    await victim.start();
    return { worker, killedAt, downAt: killedAt };
  },
  async SIGTERM({ rig, victim }: Blow) {
    await busyWorker(rig, victim);
    const downAt = Date.now();
    await victim.stop("SIGTERM");
    await victim.start();
    return { downAt };
  },
  /** A worker stays frozen until the others have given its attempts away. */
  async "SIGSTOP, SIGCONT"({ rig, victim }: Blow) {
    const worker = await busyWorker(rig, victim);
    const downAt = Date.now();
    victim.signal("SIGSTOP");
    await (worker ? untilReaped(rig, worker) : sleep(API_FREEZE_MS));
    victim.signal("SIGCONT");
    return { downAt };
  },
  /** An answer that is lost makes its repeat a CONFLICT. */
  async "a skill paused"({ rig, chance }: Blow) {
    for (const change of ["pause", "unpause"]) {
      const query = `mutation { ${change}(kind: SKILL, target: "Quick", reason: "a drill") { at } }`;
      const { code = "CONFLICT", message } = await rig.client.insist(query, {}, rig.signal);
      if (code !== "CONFLICT" && !rig.signal.aborted)
        rig.complain(`${change}: ${code}: ${message}`);
      if (change === "pause") await sleep(chance * 500);
    }
  },
  "commit cut before it arrives": ({ rig }: Blow) => rig.proxy.cutCommit("before"),
  "commit cut after it arrives": ({ rig }: Blow) => rig.proxy.cutCommit("after"),
  "commit cut, arriving late": ({ rig, chance }: Blow) => rig.proxy.cutCommit("late", chance * 100),
  "all connections cut": ({ rig }: Blow) => rig.proxy.cutAll(),
  async "PostgreSQL restarted"({ rig, chance }: Blow) {
    await rig.cluster.stop();
    // Mostly brief, and now and then for longer than a caller is kept waiting.
    await sleep(chance ** 6 * 7000);
    await rig.cluster.start();
  },
  async "PostgreSQL killed"({ rig }: Blow) {
    await rig.cluster.kill();
    await rig.cluster.start();
  },
};

export function untilReaped(rig: Rig, worker: string) {
  return poll(rig, 30_000, TRACES_OF, [worker], (rows) => rows.length === 0);
}

/** A worker's id, at a moment when it runs slow attempts: a fault then has something to break. */
async function busyWorker(rig: Rig, victim: Supervised): Promise<string | undefined> {
  if (victim === rig.api) return undefined;
  const rows = await poll(rig, 10_000, WORKER_OF, [victim.name], (found) => found.length > 0);
  return rows?.[0].id;
}

/** The first rows that `accepts` takes, if any come in time. The database may be away meanwhile. */
async function poll(rig: Rig, longestWaitMs: number, sql: string, values: unknown[], accepts) {
  for (const end = Date.now() + longestWaitMs; Date.now() < end && !rig.signal.aborted;) {
    const rows = await rig.look(sql, values).catch(() => undefined);
    if (rows && accepts(rows)) return rows;
    await sleep(200);
  }
  return undefined;
}
