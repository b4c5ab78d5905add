// Orders with a step of every kind, at full load, through an API process and a worker process,
// while another session holds a snapshot as pg_dump does. It needs pg_stat_statements.
//   --seconds N   how long the snapshot is held, by default 40; the target is for 600
import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import pg from "pg";
import { until } from "../../test/support/until.js";
import { type Installation, PACK, withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import { printTable } from "../report.mjs";
import { serveOrders } from "./orders.js";
import {
  COUNT_STATEMENTS,
  countedBetween,
  countStatements,
  type StatementCounts,
} from "./statements.js";

const SPELLS = 5;
const FREE_SECONDS = 45;
const ORDERS_IN_FLIGHT = 200;
const SHOWN_STATEMENTS = 12;

const { values } = parseArgs({
  options: { seconds: { type: "string", default: "40" } },
});
const spellSeconds = Number(values.seconds) / SPELLS;

async function measure(installation: Installation) {
  const api = await installation.serve("api");
  await installation.serve("worker", { WAYBILL_EGRESS_ALLOW: "127.0.0.1" });
  const orders = await serveOrders(await installation.connect(api));
  const unfinished = () => orders.placed - Math.min(orders.completed, orders.billed);

  async function spell(snapshot: string, lengthSeconds = spellSeconds) {
    const [before, earlier] = [await countStatements(installation), { ...orders }];
    const { seconds, cpuMs } = await installation.time(async () => {
      const end = performance.now() + lengthSeconds * 1000;
      for (; performance.now() < end; await sleep(10)) {
        while (unfinished() < ORDERS_IN_FLIGHT) void orders.place();
      }
    });
    const statements = countedBetween(before, await countStatements(installation));
    const completed = orders.completed - earlier.completed;
    const buffers = [...statements.values()].reduce((sum, it) => sum + it.buffers, 0);
    const row = {
      snapshot,
      "orders/s": completed / seconds,
      "sends/s": (orders.billed - earlier.billed) / seconds,
      "CPU ms/order": cpuMs / completed,
      "buffers/order": buffers / completed,
    };
    console.error(JSON.stringify(row));
    return { row, statements, completed };
  }

  const freeSeconds = Math.min(spellSeconds, FREE_SECONDS);
  await spell("none, warming up", freeSeconds);
  const spells = [await spell("none", freeSeconds)];
  const holder = new pg.Client(installation.databaseUrl);
  await holder.connect();
  try {
    await holder.query("begin isolation level repeatable read; select from waybill.tenants");
    while (spells.length <= SPELLS) spells.push(await spell(`held, part ${spells.length}`));
  } finally {
    await holder.end();
  }
  printFigures(spells);
  await until(() => unfinished() === 0, 300_000).finally(() => orders.stop());
  strictEqual(orders.completed, orders.placed);
  strictEqual(orders.billed, orders.placed);
}

function printFigures(spells) {
  const [free, last] = [spells[0], spells.at(-1)];
  printTable(spells.map(({ row }) => row));

  const growth = Array.from(last.statements as StatementCounts, ([text, after]) => {
    const before = free.statements.get(text);
    return {
      "the statements that grew most": text.slice(0, 110),
      "calls/order": after.calls / last.completed,
      "buffers/call before": before?.calls ? before.buffers / before.calls : 0,
      "at the end": after.calls ? after.buffers / after.calls : 0,
    };
  });
  const added = (row) => row["calls/order"] * (row["at the end"] - row["buffers/call before"]);
  console.log();
  printTable(growth.sort((one, other) => added(other) - added(one)).slice(0, SHOWN_STATEMENTS));

  const kept = (figure: string) => free.row[figure] / last.row[figure];
  console.log();
  printTable([
    against("orders a second, × those with no snapshot", 1 / kept("orders/s"), { atLeast: 0.7 }),
    against("orders for the same CPU, × those with no snapshot", kept("CPU ms/order")),
    against("orders for the same buffers, × those with no snapshot", kept("buffers/order")),
  ]);
}

await withInstallation(measure, PACK, COUNT_STATEMENTS);
console.log("\nEach order was completed and billed once, and the invariants hold.");
