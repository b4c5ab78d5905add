import { setTimeout as sleep } from "node:timers/promises";
import { dice } from "../support/random/dice.js";
import { FAULTS, untilReaped } from "./faults.js";
import { Load } from "./load.js";
import type { Lane, Plan } from "./plans.js";
import { buildRig, type Rig } from "./rig.js";
import { readStored } from "./stored.js";

/** Longer than a handler's timeout: if no job has finished for this long, the rest are stuck. */
const STUCK_MS = 60_000;
/** Long enough for the last of the overlapping faults to have been made good. */
const CALM_MS = 11_000;

const UNSETTLED = "select from waybill.cases where wake_at notnull limit 1";

/**
 * Runs a plan, and gives all that the checks need. The seed fixes the jobs and the order and
 * places of the faults; how they interleave is up to the machine.
 */
export async function torture(plan: Plan, seed: number, report = (_progress: string) => {}) {
  const rig = await buildRig(report);
  const load = new Load(rig, seed);
  const faults = [];
  const timedKills = [];
  const progress = setInterval(() => {
    report(`${faults.length} faults, ${load.steps} steps, ${load.openJobs} cases open`);
  }, 15_000);

  async function drive(): Promise<void> {
    const lanes = plan.lanes.map(async (lane, index) => {
      const victim = lane.victim === "api" ? rig.api : rig.workers[lane.victim];
      for (const { kind, share, chance } of schedule(lane, dice(seed + index + 1))) {
        await waitFor(rig, () => load.steps >= share * plan.steps);
        const beganAt = Date.now();
        const harm = await FAULTS[kind]({ rig, victim, chance });
        faults.push({ kind, victim: lane.victim, beganAt, endedAt: Date.now(), ...harm });
      }
    });
    await Promise.all([...lanes, waitFor(rig, () => load.steps >= plan.steps)]);
    if (plan.timedKills > 0) await sleep(CALM_MS);
    for (let index = 0; index < plan.timedKills; index++) {
      const kill = await FAULTS["kill -9"]({ rig, victim: rig.workers[index % 3], chance: 0 });
      timedKills.push(kill);
      await untilReaped(rig, kill.worker);
    }
    load.stopFeeding();
    await waitFor(rig, () => load.openJobs <= 0);
    await waitFor(rig, async () => (await rig.look(UNSETTLED)).length === 0);
  }

  try {
    await rig.start();
    await load.start(plan.stepsPerSecond);
    await Promise.race([drive(), untilStuck(rig, load)]);
    await rig.halt();
    await load.ended();
    const { complaints } = rig;
    return { faults, timedKills, complaints, told: load.told, stored: await readStored(rig) };
  } finally {
    clearInterval(progress);
    await rig.halt();
    await rig.cluster.remove();
  }
}

/**
 * A lane's faults in a seeded order, each due once a share of the steps is done. By the clock, they
 * would come faster than a slow machine recovers, and hit processes that have nothing to lose.
 */
function schedule({ faults }: Lane, { below }) {
  const fraction = () => below(1_000_000) / 1_000_000;
  return Object.entries(faults)
    .flatMap(([kind, count]) => Array.from({ length: count }, () => kind))
    .map((kind) => ({ kind, share: 0.95 * fraction(), chance: fraction() }))
    .sort((one, other) => one.share - other.share);
}

async function waitFor({ signal }: Rig, condition: () => boolean | Promise<boolean>) {
  while (!(await condition())) await sleep(50, undefined, { signal });
  signal.throwIfAborted();
}

async function untilStuck(rig: Rig, { told }: Load): Promise<void> {
  for (let finished = -1; finished < told.events.length;) {
    finished = told.events.length;
    await sleep(STUCK_MS, undefined, { signal: rig.signal });
  }
  rig.complain(`Nothing finished for ${STUCK_MS / 1000} s, so the run was given up`);
}
