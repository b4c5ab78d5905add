// Commands through the outbox to a local HTTP receiver, one for each case. The time is from the
// first message until the last is SENT. Usage: [--count COMMANDS], by default 10000.
import { deepStrictEqual } from "node:assert";
import { once } from "node:events";
import { createServer } from "node:http";
import { parseArgs } from "node:util";
import { start } from "../../dist/src/app/index.js";
import { folderWith } from "../../test/support/folder.js";
import { PARCELS } from "../../test/support/parcels.js";
import { ownCluster } from "../../test/support/postgres.js";
import { printTable } from "../report.mjs";

const { values } = parseArgs({ options: { count: { type: "string", default: "10000" } } });
const count = Number(values.count);
const PUBLISHERS = 256;

let received: string[] = [];
const receiver = createServer((request, response) => {
  received.push(String(request.headers["idempotency-key"]));
  request.resume().on("end", () => response.end());
});
await once(receiver.listen(0, "127.0.0.1"), "listening");
process.env.WAYBILL_EGRESS_ALLOW = "127.0.0.1";
const settings = { url: `http://127.0.0.1:${receiver.address().port}` };
const dir = folderWith({
  "parcels.way": PARCELS,
  "waybill.config.mjs": `export default ${JSON.stringify({ channels: { CHAT: { connector: "http", settings } } })}`,
});

const cluster = await ownCluster();
const app = await start({ dir, databaseUrl: cluster.url });
let parcels = 0;

async function measure(commands: number, destinations: number) {
  received = [];
  const events = app.events({ kinds: ["DELIVERY_CHANGED"] });
  const startedAt = performance.now();
  const last = parcels + commands;
  const publish = async () => {
    while (parcels < last) {
      const payload = { id: String(++parcels), to: String(parcels % destinations) };
      await app.publish({ message: "Ship", payload });
    }
  };
  const publishing = Promise.all(Array.from({ length: PUBLISHERS }, publish));
  let sent = 0;
  for await (const { data } of events) {
    if (data.state === "SENT" && ++sent === commands) break;
    if (data.error) throw new Error(JSON.stringify(data));
  }
  const seconds = (performance.now() - startedAt) / 1000;
  await publishing;
  deepStrictEqual([received.length, new Set(received).size], [commands, commands]);
  return { commands, destinations, seconds, "deliveries/s": commands / seconds };
}

try {
  await measure(1000, 200);
  printTable([
    await measure(count, 200),
    await measure(count, count),
    await measure(Math.ceil(count / 10), 1),
  ]);
} finally {
  await app.stop();
  await cluster.remove();
  receiver.close();
}
