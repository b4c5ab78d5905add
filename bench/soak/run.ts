// Orders with a step of every kind, at a fixed rate, through an API process and a worker process.
// Memory and speed are judged in the last quarter against the third, once the caches are full.
//   --minutes N   by default 1; the targets are for 30
//   --rate N      orders a second, by default 10
import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { until } from "../../test/support/until.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import { cpuMs, memoryMb } from "../installation/usage.js";
import { median, printTable } from "../report.mjs";
import { serveOrders } from "./orders.js";
import { growsWithChurn, measureRelations } from "./relations.js";

const SAMPLES_PER_QUARTER = 3;
const SMALLEST_SHOWN_BYTES = 64 * 1024;

const { values } = parseArgs({
  options: { minutes: { type: "string", default: "1" }, rate: { type: "string", default: "10" } },
});
const rate = Number(values.rate);
const ordersPerSample = Math.ceil((Number(values.minutes) * 60 * rate) / (4 * SAMPLES_PER_QUARTER));

async function soak(installation: Installation) {
  const api = await installation.serve("api");
  const worker = await installation.serve("worker", { WAYBILL_EGRESS_ALLOW: "127.0.0.1" });
  const orders = await serveOrders(await installation.connect(api));
  const began = performance.now();
  const totals = () => ({
    seconds: (performance.now() - began) / 1000,
    completed: orders.completed,
    cpuMs: cpuMs(api.pid) + cpuMs(worker.pid),
  });

  async function sample() {
    const before = totals();
    for (let count = 0; count < ordersPerSample; count++) {
      await sleep(Math.max(0, began + (orders.placed / rate) * 1000 - performance.now()));
      void orders.place();
    }
    const after = totals();
    const completed = after.completed - before.completed;
    const row = {
      minute: after.seconds / 60,
      "orders/s": completed / (after.seconds - before.seconds),
      "CPU ms/order": (after.cpuMs - before.cpuMs) / completed,
      "API MB": memoryMb(api.pid),
      "worker MB": memoryMb(worker.pid),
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
    quarters.push({ samples, cases: orders.placed, sizes: await measureRelations(installation) });
  }
  await until(() => Math.min(orders.completed, orders.billed) >= orders.placed, 60_000);
  await orders.stop();
  strictEqual(orders.completed, orders.placed);
  strictEqual(orders.billed, orders.placed);
  return quarters;
}

const quarters = await withInstallation(soak);
const [, second, third, last] = quarters;
printTable(quarters.flatMap(({ samples }) => samples));

const relations = [...last.sizes]
  .filter(([, { bytes }]) => bytes >= SMALLEST_SHOWN_BYTES)
  .map(([name, relation]) => ({
    "bytes/case of": name,
    ...Object.fromEntries(
      quarters.map(({ cases, sizes }) => [`at ${cases}`, sizes.get(name).bytes / cases]),
    ),
    KB: relation.bytes / 1024,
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
  against("orders/s, × the quarter before", drift("orders/s"), { atLeast: 0.95 }),
  ...["CPU ms/order", "API MB", "worker MB"].map((figure) =>
    against(`${figure}, × the quarter before`, drift(figure), { atMost: 1.1 }),
  ),
  against("share of tables and indexes that grow only with data", 1 - churning / relations.length, {
    atLeast: 1,
  }),
]);
