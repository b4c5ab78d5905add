// One, two and four workers beside one API, with 2 ms of delay on each round trip to the database.
// It needs a core for each process, and as many for PostgreSQL, to show more than the cost of a step.
//   --seconds N   how long each number of workers is measured, by default 12
import { strictEqual } from "node:assert";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pg from "pg";
import { startDatabaseProxy } from "../../test/support/database-proxy.js";
import { withInstallation } from "../installation/install.js";
import { cpuMs, databaseCpuMs } from "../installation/usage.js";
import { median, printTable } from "../report.mjs";

const PACK = join(import.meta.dirname, "../workflows/engines/waybill");
const ONE_WAY_MS = 1;
const STEPS_PER_CASE = 10;
const CASES = { open: 2000, perRequest: 100, alone: 15 };

const { values: options } = parseArgs({ options: { seconds: { type: "string", default: "12" } } });
const measuredMs = Number(options.seconds) * 1000;

const { rows, proxy } = await withInstallation(async ({ databaseUrl, serve, connect, sql }) => {
  const proxy = await startDatabaseProxy(databaseUrl, ONE_WAY_MS);
  console.log(`A round trip takes ${(await roundTripMs(proxy.url)).toFixed(1)} ms.\n`);
  const env = { DATABASE_URL: proxy.url };
  const api = await serve("api", env);
  const client = await connect(api);
  const [lasting] = await sql(
    "select pid from pg_stat_activity where backend_type = 'checkpointer'",
  );
  const workers = [];
  let [begun, ended] = [0, 0];
  let onEnd = () => {};
  const nextEnd = () => new Promise<void>((resolve) => (onEnd = resolve));
  await client.follow("PROCESS_COMPLETED", "kind", () => (ended++, onEnd()));
  const newCase = () => ({ message: "Chain", payload: { id: `c${begun++}`, order: "an order" } });

  /** Keeps many cases open for this long, and then lets them end. */
  async function flood(ms: number): Promise<void> {
    const end = performance.now() + ms;
    const feed = async () => {
      while (performance.now() < end) {
        if (begun - ended >= CASES.open) await sleep(10);
        else await client.publishMany(Array.from({ length: CASES.perRequest }, newCase));
      }
    };
    await Promise.all([feed(), feed(), feed()]);
    while (ended < begun) await nextEnd();
  }

  async function timeOneCase(): Promise<number> {
    const began = performance.now();
    await Promise.all([nextEnd(), client.publishMany([newCase()])]);
    return performance.now() - began;
  }

  async function read() {
    const [{ log }] = await sql("select pg_current_wal_lsn() - '0/0' as log");
    const [workerMs, databaseMs] = [
      workers.map(({ pid }) => cpuMs(pid)),
      databaseCpuMs(lasting.pid),
    ];
    return { at: performance.now(), ended, log: Number(log), workerMs, databaseMs };
  }

  const rows = [];
  for (const count of [1, 2, 4]) {
    while (workers.length < count) workers.push(await serve("worker", env));
    await flood(measuredMs / 2);
    const before = await read();
    await flood(measuredMs);
    const after = await read();
    const alone = [];
    while (alone.length < CASES.alone) alone.push(await timeOneCase());
    const steps = (after.ended - before.ended) * STEPS_PER_CASE;
    const used = after.workerMs.map((ms, index) => ms - before.workerMs[index]);
    const workerMs = used.reduce((sum, ms) => sum + ms);
    rows.push({
      workers: count,
      "steps/s": (steps * 1000) / (after.at - before.at),
      "workers' CPU, µs a step": (workerMs * 1000) / steps,
      "PostgreSQL's": ((after.databaseMs - before.databaseMs) * 1000) / steps,
      "log, bytes a step": (after.log - before.log) / steps,
      "busiest worker, %": (Math.max(...used) * 100) / workerMs,
      "one case alone, ms": median(alone),
    });
  }
  const [{ done }] = await sql(
    "select count(*) as done from waybill.tasks where state = 'SUCCEEDED'",
  );
  strictEqual(Number(done), begun * STEPS_PER_CASE);
  return { rows, proxy };
}, PACK);
proxy.close();
printTable(rows);

async function roundTripMs(url: string): Promise<number> {
  const client = new pg.Client(url);
  await client.connect();
  const times = [];
  while (times.length < 200) {
    const began = performance.now();
    await client.query("select");
    times.push(performance.now() - began);
  }
  await client.end();
  return median(times);
}
