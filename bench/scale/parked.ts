import { setTimeout as sleep } from "node:timers/promises";
import { withInstallation } from "../installation/install.js";
import { checkParcels, parcel, publishAll, untilNone } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { cpuMs, memoryMb } from "../installation/usage.js";
import { median } from "../report.mjs";
import type { Scaled } from "./run.js";

const SAMPLED = 100;
const ROUNDS = 5;
const IDLE_SPELLS = 5;

/** A million instances that wait for a message, all begun by the process that is measured. */
export function parked(scaled: Scaled) {
  return withInstallation(async (installation) => {
    const server = await installation.serve();
    const client = await installation.connect(server);
    const [count, perRound] = [scaled(1_000_000, SAMPLED), scaled(10_000, 1000)];

    async function throughput(name: string) {
      const rounds = [];
      for (let round = 1; round <= ROUNDS; round++) {
        const prefix = `${name}${round}`;
        const inputOf = (index) => ({ message: "Priced", payload: parcel(prefix, index) });
        const cost = await installation.time(async () => {
          await publishAll(client, perRound, inputOf);
          await untilNone(client, "PLANNED, RUNNING");
        });
        await checkParcels(installation, prefix, perRound, "amount * 2");
        rounds.push(cost);
      }
      const middle = (figure: string) => median(rounds.map((round) => round[figure]));
      return { speed: perRound / middle("seconds"), cpuMs: middle("cpuMs") };
    }

    await throughput("WARM");
    // After a checkpoint each page is logged whole once, so both sides begin with one.
    await installation.sql("checkpoint");
    const empty = await throughput("EMPTY");
    const parking = await publishAll(client, count, (index) => ({
      message: "Parked",
      payload: { no: parcel("P", index).no },
    }));
    const parkedMb = memoryMb(server.pid);
    // What autovacuum would do in its own time, and then in the middle of a measurement.
    await installation.sql("vacuum analyze");
    await installation.sql("checkpoint");

    // In one of these spells V8 may collect what the parking left, which it does only once.
    const spellMs = scaled(10_000, 2000);
    const idlePercents = [];
    for (let spell = 0; spell < IDLE_SPELLS; spell++) {
      const cpuBefore = cpuMs(server.pid);
      await sleep(spellMs);
      idlePercents.push((100 * (cpuMs(server.pid) - cpuBefore)) / spellMs);
    }
    const idleMb = memoryMb(server.pid);
    const full = await throughput("FULL");

    const step = Math.floor(count / SAMPLED);
    await publishAll(client, SAMPLED, (index) => ({
      message: "Collected",
      payload: parcel("P", index * step),
    }));
    const total = `case when amount % ${step} = 0 and amount < ${SAMPLED * step} then amount else 0 end`;
    await checkParcels(installation, "P", count, total);
    return [
      against(`parking ${count} instances, a second`, count / parking.seconds),
      against("MB as the last is parked", parkedMb),
      against("MB when idle", idleMb, { atMost: 300 }),
      against("% of a core when idle, the median spell", median(idlePercents), { atMost: 1 }),
      against("the same, the worst spell", Math.max(...idlePercents)),
      against("one-task processes/s before", empty.speed),
      against("after, × that", full.speed / empty.speed, { atLeast: 0.8 }),
      against("CPU for each, × before", full.cpuMs / empty.cpuMs, { atMost: 1.25 }),
    ];
  });
}
