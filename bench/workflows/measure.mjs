// One workload on one engine, in a fresh process and cluster. Prints a line of JSON, or exits 1 if a
// result is wrong. Usage: node measure.mjs ENGINE WORKLOAD [SECONDS]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";
import { startEmbeddedPostgres } from "../../dist/src/app/postgres/embedded.js";
import { workloads } from "./workloads.mjs";

const [engineName, workloadName, seconds] = process.argv.slice(2);
const workload = workloads[workloadName];
const limit = seconds ? { seconds: Number(seconds) } : workload.limit;
const cleanUps = [];
const defer = (cleanUp) => cleanUps.push(cleanUp);

async function databaseBytes(url) {
  const client = new pg.Client(url);
  await client.connect();
  const { rows } = await client.query("select pg_database_size(current_database()) as size");
  await client.end();
  return Number(rows[0].size);
}

async function measure() {
  const data = mkdtempSync(join(tmpdir(), "waybill-bench-"));
  defer(() => rmSync(data, { recursive: true, force: true }));
  const postgres = await startEmbeddedPostgres(data);
  defer(() => postgres.stop());
  const { open } = await import(`./engines/${engineName}.mjs`);
  const engine = await open({ databaseUrl: postgres.url, defer });

  await workload.run(engine, ...workload.warmUp);
  const bytesBefore = await databaseBytes(postgres.url);
  const { seconds, latencies, steps } = await workload.run(engine, workload.inFlight, limit);

  latencies.sort((a, b) => a - b);
  const percentile = (share) => latencies[Math.ceil(share * latencies.length) - 1];
  return {
    seconds,
    stepsPerSecond: steps / seconds,
    p50Ms: percentile(0.5),
    p99Ms: percentile(0.99),
    bytesPerStep: ((await databaseBytes(postgres.url)) - bytesBefore) / steps,
    rssMb: process.memoryUsage.rss() / 2 ** 20,
  };
}

// Exiting is what stops the cluster, which is outside this process's group.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
try {
  console.log(JSON.stringify(await measure()));
} finally {
  for (const cleanUp of cleanUps.toReversed()) await cleanUp();
}
process.exit();
