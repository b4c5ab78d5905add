// The `booking` workload at a fixed rate, through an API process and a worker process.
// Memory and speed are judged in the last quarter against the third, once the caches are full.
//   --minutes N   by default 1; the targets are for 30
//   --rate N      bookings a second, by default 10
//   --live N      bookings that are live and quiet meanwhile, by default 1,000
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import type { Setting } from "../booking/engine.js";
import { startTrial, withCleanUps } from "../booking/trial.js";
import { BOOKINGS_PER_VOYAGE } from "../booking/voyage.js";
import { openWaybill } from "../booking/waybill/open.js";
import { against } from "../installation/targets.js";
import { memoryMb } from "../installation/usage.js";
import { median, printTable } from "../report.mjs";
import { growsWithChurn, measureRelations } from "./relations.js";

const SAMPLES_PER_QUARTER = 3;
const SMALLEST_SHOWN_BYTES = 64 * 1024;
const JUDGED = ["Node ms", "PostgreSQL ms", "API MB", "worker MB", "PostgreSQL private MB"];

const { values } = parseArgs({
  options: {
    minutes: { type: "string", default: "1" },
    rate: { type: "string", default: "10" },
    live: { type: "string", default: "1000" },
  },
});
const voyageMs = (1000 * BOOKINGS_PER_VOYAGE) / Number(values.rate);
const sampleMs = (Number(values.minutes) * 60_000) / (4 * SAMPLES_PER_QUARTER);

async function soak(defer: Setting["defer"]) {
  const open = (setting: Setting) => openWaybill(setting, { apart: true });
  const trial = await startTrial(open, Number(values.live), defer);
  const began = performance.now();
  const voyages: Promise<unknown>[] = [];
  let ended = 0;
  const totals = () => ({ seconds: (performance.now() - began) / 1000, ended, ...trial.cpu() });

  async function sample() {
    const before = totals();
    for (let count = 0; count < sampleMs / voyageMs; count++) {
      voyages.push(trial.runVoyage().then(() => (ended += BOOKINGS_PER_VOYAGE)));
      await sleep(Math.max(0, began + voyages.length * voyageMs - performance.now()));
    }
    const after = totals();
    const bookings = after.ended - before.ended;
    const memory = trial.databaseMemoryMb();
    const row = {
      minute: after.seconds / 60,
      "bookings/s": bookings / (after.seconds - before.seconds),
      "Node ms": (after.node - before.node) / bookings,
      "PostgreSQL ms": (after.postgres - before.postgres) / bookings,
      "API MB": memoryMb(trial.pids.API),
      "worker MB": memoryMb(trial.pids.worker),
      "PostgreSQL MB": memory.all,
      "PostgreSQL private MB": memory.private,
    };
    console.error(
      Object.entries(row)
        .map(([name, value]) => `${name} ${value.toFixed(1)}`)
        .join(", "),
    );
    return row;
  }

  const quarters = [];
  while (quarters.length < 4) {
    const samples = [];
    while (samples.length < SAMPLES_PER_QUARTER) samples.push(await sample());
    quarters.push({ samples, bookings: ended, sizes: await measureRelations(trial) });
  }
  await Promise.all(voyages);
  await trial.check();
  return quarters;
}

const quarters = await withCleanUps(soak);
const [, second, third, last] = quarters;
console.log("The times are processor time for each booking.\n");
printTable(quarters.flatMap(({ samples }) => samples));

const relations = [...last.sizes]
  .filter(([, { bytes }]) => bytes >= SMALLEST_SHOWN_BYTES)
  .map(([name, relation]) => ({
    "KB of": name,
    ...Object.fromEntries(
      quarters.map(({ bookings, sizes }) => [`at ${bookings}`, sizes.get(name).bytes / 1024]),
    ),
    entries: relation.entries,
    "grows with churn": growsWithChurn(second.sizes.get(name), relation) ? "YES" : "",
  }));
console.log();
printTable(relations);

const drift = (figure: string) => {
  const [before, after] = [third, last].map(({ samples }) =>
    median(samples.map((it) => it[figure])),
  );
  return after / before;
};
const churning = relations.filter((row) => row["grows with churn"]).length;
console.log();
printTable([
  against("bookings/s, × the quarter before", drift("bookings/s"), { atLeast: 0.95 }),
  ...JUDGED.map((figure) =>
    against(`${figure}, × the quarter before`, drift(figure), { atMost: 1.1 }),
  ),
  against("share of tables and indexes that grow only with data", 1 - churning / relations.length, {
    atLeast: 1,
  }),
]);
