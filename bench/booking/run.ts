// dsl/ocean from request to bill, on Waybill and on DBOS. README.md says what each side does.
//   --live N      bookings that are live and quiet meanwhile, by default 100,000
//   --seconds N   for how long a turn begins voyages, by default 10
//   --repeat N    turns for each engine, by default 3
//   --engine NAME `waybill` or `dbos`, to run just one
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { against } from "../installation/targets.js";
import { memoryMb } from "../installation/usage.js";
import { median, printTable } from "../report.mjs";
import { closedLoop } from "../workflows/workloads.mjs";
import { openDbos } from "./dbos/open.js";
import { startTrial, type Trial, withCleanUps } from "./trial.js";
import { BOOKINGS_PER_VOYAGE } from "./voyage.js";
import { openWaybill } from "./waybill/open.js";

const ENGINES = { waybill: openWaybill, dbos: openDbos };
const VOYAGES_IN_FLIGHT = 20;
/** In voyages, so that V8 has seen as much of each engine before it is timed. */
const WARM_UP = { count: 60 };
/** An engine that uses less than this share of a core has finished what it does in the background. */
const IDLE_SHARE = 0.1;

const { values } = parseArgs({
  options: {
    live: { type: "string", default: "100000" },
    seconds: { type: "string", default: "10" },
    repeat: { type: "string", default: "3" },
    engine: { type: "string", multiple: true, default: Object.keys(ENGINES) },
  },
});
if (!values.engine.every((name) => name in ENGINES) || Number(values.live) % 100 !== 0) {
  console.error("--engine takes waybill or dbos, and --live a multiple of 100");
  process.exit(2);
}

async function untilIdle(trial: Trial) {
  while (await trial.isBehind()) await sleep(250);
  const total = () => Object.values(trial.cpu()).reduce((sum, ms) => sum + ms);
  for (let before = -Infinity; total() - before > IDLE_SHARE * 1000; await sleep(1000)) {
    before = total();
  }
}

async function writtenBytes({ sql }: Trial) {
  const [{ stored, logged }] = await sql(`
    select pg_database_size(current_database()) as stored, pg_current_wal_lsn() - '0/0' as logged`);
  return { stored: Number(stored), logged: Number(logged) };
}

/** The costs include what the engine does after the last booking has ended. */
async function turn(trial: Trial, limit: { seconds: number } | { count: number }) {
  const [cpuBefore, bytesBefore] = [trial.cpu(), await writtenBytes(trial)];
  const clientBefore = process.cpuUsage();
  const { seconds, latencies } = await closedLoop(VOYAGES_IN_FLIGHT, limit, () =>
    trial.runVoyage(),
  );
  const client = process.cpuUsage(clientBefore);
  const memory = {
    "Node MB": memoryMb(trial.pids.server),
    "PostgreSQL MB": trial.databaseMemoryMb().all,
    "of which private": trial.databaseMemoryMb().private,
  };
  await untilIdle(trial);
  const [cpu, bytes] = [trial.cpu(), await writtenBytes(trial)];
  const bookings = latencies.length * BOOKINGS_PER_VOYAGE;
  return {
    "bookings/s": bookings / seconds,
    "a voyage, median ms": median(latencies),
    "Node CPU ms/booking": (cpu.node - cpuBefore.node) / bookings,
    "PostgreSQL CPU ms/booking": (cpu.postgres - cpuBefore.postgres) / bookings,
    "client CPU ms/booking": (client.user + client.system) / 1000 / bookings,
    "KB stored/booking": (bytes.stored - bytesBefore.stored) / 1024 / bookings,
    "KB logged/booking": (bytes.logged - bytesBefore.logged) / 1024 / bookings,
    ...memory,
  };
}

const note = (text: string) => console.error(`${process.uptime().toFixed(0)} s: ${text}`);

const results = await withCleanUps(async (defer) => {
  const engines = [];
  for (const name of values.engine) {
    const trial = await startTrial(ENGINES[name], Number(values.live), defer);
    await untilIdle(trial);
    await trial.sql("vacuum analyze");
    await trial.sql("checkpoint");
    await turn(trial, WARM_UP);
    note(`${name} is ready`);
    engines.push({ name, trial, turns: [] });
  }
  for (let round = 0; round < Number(values.repeat); round++) {
    for (const { name, trial, turns } of engines) {
      turns.push(await turn(trial, { seconds: Number(values.seconds) }));
      note(`${name} made ${turns.at(-1)["bookings/s"].toFixed(1)} bookings/s`);
    }
  }
  await Promise.all(engines.map(({ trial }) => trial.check()));
  note("the results are right");
  return engines;
});

const shown = (value: number) => value.toFixed(value < 100 ? 1 : 0);
const spread = (all: number[]) =>
  `${shown(median(all))} (${shown(Math.min(...all))}–${shown(Math.max(...all))})`;
printTable(
  Object.keys(results[0].turns[0]).map((figure) => ({
    "median (range)": figure,
    ...Object.fromEntries(
      results.map(({ name, turns }) => [name, spread(turns.map((one) => one[figure]))]),
    ),
  })),
);

const [waybill, dbos] = Object.keys(ENGINES).map((engine) =>
  results.find(({ name }) => name === engine)?.turns.map((one) => one["bookings/s"]),
);
if (waybill && dbos) {
  console.log();
  printTable([against("booking: times DBOS", median(waybill) / median(dbos), { atLeast: 4 })]);
}
