// 10,000 live air-freight shipments, each with two open waits, planned and then migrated by the
// command, while other shipments are published one at a time. The wait is renamed on the way.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { graphql, jsonLines, ROOT, startServer, waybill } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folder.js";
import { ownCluster } from "../../test/support/postgres.js";
import { median, printTable } from "../report.mjs";

const INSTANCES = 10_000;

const source = readFileSync(join(ROOT, "dsl/airfreight/airfreight.way"), "utf8");
const renamed = source.replace(/\breport(?= =|\.)/g, "status").replace("after 90d", "after 60d");
const leg = (legId) => ({
  legId,
  stages: ["RCS", "DLV"].map((status) => ({ status, hop: 0, planned: 9 })),
});
const planned = (shipmentNo) => ({
  message: "ShipmentPlanned",
  id: "plan",
  payload: { shipmentNo, inbound: [leg("A"), leg("B")], outbound: leg("C") },
});

const cluster = await ownCluster();
const server = await startServer(["dev", folderWith({ "a.way": source })], {
  env: { DATABASE_URL: cluster.url },
});
const { env } = server;

async function timed(what, words, expected) {
  const latencies = [];
  let isDone = false;
  const began = performance.now();
  const command = waybill([...words, "--json"], { env }).finally(() => (isDone = true));
  for (let sent = 0; !isDone; sent++) {
    const start = performance.now();
    const input = planned(`${what}${sent}`);
    await graphql(
      server,
      "mutation ($input: PublishInput!) { publish(input: $input) { duplicate } }",
      { input },
    );
    latencies.push(performance.now() - start);
  }
  const seconds = (performance.now() - began) / 1000;
  deepStrictEqual(JSON.parse((await command).stdout)[expected], INSTANCES);
  const others = { "other publishes": latencies.length, "their median ms": median(latencies) };
  return {
    command: what,
    instances: INSTANCES,
    seconds,
    ...others,
    "their worst ms": Math.max(...latencies),
  };
}

try {
  const input = jsonLines(Array.from({ length: INSTANCES }, (_, number) => planned(number)));
  await waybill(["publish", "-"], { env, input });
  await waybill(["deploy", folderWith({ "a.way": renamed })], { env });
  const migrate = ["migrate", "AIR_FREIGHT", "--rename", "FLY_LEGS.report=FLY_LEGS.status"];
  printTable([
    await timed("plan", migrate, "ready"),
    await timed("plan and apply", [...migrate, "--apply", "--reason", "a benchmark"], "migrated"),
  ]);
} finally {
  await server.stop();
  await cluster.remove();
}
