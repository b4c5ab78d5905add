// Through GraphQL, with the API and the worker as separate processes.
//   --only chain|calls
//   --repeat N, --seconds N   for `chain`, which takes turns with DBOS in its own process
//   --count N                 the parcels that each call is timed on, by default 5000
import { parseArgs } from "node:util";
import { percentile } from "../api/percentile.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import { installPeer } from "../peers.mjs";
import { median, printTable } from "../report.mjs";
import { measureApart } from "../workflows/measure-apart.mjs";
import { CALLS, timeCall } from "./calls.js";

const { values: options } = parseArgs({
  options: {
    only: { type: "string" },
    repeat: { type: "string", default: "3" },
    seconds: { type: "string", default: "" },
    count: { type: "string", default: "5000" },
  },
});

function compareChain() {
  installPeer("@dbos-inc/dbos-sdk");
  const speedOf = (engine: string) => measureApart(engine, "chain", options.seconds).stepsPerSecond;
  const runs = Array.from({ length: Number(options.repeat) }, () => ({
    waybill: speedOf("graphql"),
    dbos: speedOf("dbos"),
  }));
  const [waybill, dbos] = ["waybill", "dbos"].map((name) => median(runs.map((run) => run[name])));
  return [
    against("chain on DBOS, steps/s", dbos),
    against("chain through GraphQL, steps/s", waybill, { atLeast: Math.round(2 * dbos) }),
  ];
}

async function timeCalls(installation: Installation) {
  await installation.serve("worker");
  const client = await installation.connect(await installation.serve("api"));
  const count = Number(options.count);
  const rows = [];
  for (const [name, call] of Object.entries(CALLS)) {
    const batch = { installation, client, prefix: `P${rows.length}`, count };
    await timeCall(call, { ...batch, prefix: `W${rows.length}`, count: Math.ceil(count / 5) });
    const { seconds, cpuMs, latencies } = await timeCall(call, batch);
    rows.push({
      call: name,
      "parcels/s": count / seconds,
      "CPU µs/parcel": (cpuMs * 1000) / count,
      "p50 ms": percentile(latencies, 50),
      "p99 ms": percentile(latencies, 99),
    });
  }
  return rows;
}

if (options.only !== "calls") printTable(compareChain());
if (options.only !== "chain") {
  console.log("\nEach write ends a process. A latency is a call's, or a claim's with its results:");
  printTable(await withInstallation(timeCalls));
}
