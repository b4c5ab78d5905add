import { graphql, startServer } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { PARCELS } from "../support/parcels.js";
import { freshDatabase, query } from "../support/postgres.js";
import { startReceiver } from "../support/receiver.js";
import { until } from "../support/until.js";
import { deploy, prepareDatabase, violations } from "./prepare.js";
import { Supervised } from "./supervised.js";

const PER_CASE = 20;
const BIND = `mutation ($settings: JSON!) {
  bindChannel(channel: "CHAT", connector: "http", settings: $settings) { version }
}`;
const PUBLISH = `mutation ($payload: JSON!) {
  publish(input: { message: "Spread", payload: $payload }) { duplicate }
}`;

/**
 * Sends numbered commands through two workers. At even intervals the receiver kills the one whose
 * request it has just read, with all else that it has under way. Gives what went wrong.
 */
export async function killSenders({ commands, destinations, kills }) {
  const findings: string[] = [];
  const databaseUrl = await freshDatabase();
  const key = await prepareDatabase(databaseUrl);
  const dir = folderWith();
  const env = { DATABASE_URL: databaseUrl, WAYBILL_EGRESS_ALLOW: "127.0.0.1" };
  const workers = ["0", "1"].map((name) => {
    const own = { ...env, WAYBILL_SECRET__ACME__WORKER: `worker-${name}` };
    return new Supervised(["serve", dir, "--only", "worker"], own, (it) => findings.push(it));
  });
  const restarts = [];
  const down = new Set();
  const receiver = await startReceiver(async ({ headers, json }) => {
    const sender = workers[Number(headers.authorization.at(-1))];
    const isTime = receiver.requests.length >= ((restarts.length + 1) * commands) / (kills + 1);
    if (isTime && restarts.length < kills && !down.has(sender)) {
      down.add(sender);
      const killed = sender.stop("SIGKILL");
      restarts.push(killed.then(() => sender.start()).then(() => down.delete(sender)));
      await killed;
    }
    return { json: { id: `receipt-${json.text}` } };
  });
  let server;
  const ask = (text, variables) => graphql({ url: server.url, key }, text, variables);
  const read = (rest) => query(databaseUrl, `select ${rest}`);
  try {
    server = await startServer(["serve", dir, "--only", "api"], { env });
    await Promise.all(workers.map((worker) => worker.start()));
    await deploy({ get: async (...request) => (await ask(...request)).deploy }, PARCELS);
    await ask(BIND, { settings: { url: receiver.url, tokenSecret: "worker" } });
    for (let first = 0; first < commands; first += PER_CASE) {
      await ask(PUBLISH, { payload: { id: String(first), first, count: PER_CASE, destinations } });
    }
    await until(() => restarts.length === kills, kills * 60_000);
    await Promise.all(restarts);
    const waiting = "from waybill.deliveries where state = 'ACCEPTED' limit 1";
    await until(async () => (await read(waiting)).length === 0, 120_000);
  } finally {
    await Promise.all([server?.stop(), ...workers.map((worker) => worker.close())]);
    await receiver.close();
  }

  const rows = await read("payload ->> 'text' as text, state, detail from waybill.deliveries");
  const seen = receiver.requests.map(({ json }) => Number(json.text));
  findings.push(...faultsOf(rows, seen, destinations), ...(await violations(databaseUrl)));
  if (rows.length !== commands) findings.push(`${rows.length} of ${commands} were written`);
  const unknown = rows.filter(({ state }) => state === "UNKNOWN").length;
  if (unknown < kills) findings.push(`${kills} kills left only ${unknown} UNKNOWN`);
  return { findings, figures: { sent: rows.length - unknown, unknown, received: seen.length } };
}

function* faultsOf(rows, seen: number[], destinations: number) {
  const last = new Map<number, number>();
  for (const n of seen) {
    if (n <= (last.get(n % destinations) ?? -1)) yield `${n} came twice, or out of order`;
    last.set(n % destinations, n);
  }
  const arrived = new Set(seen);
  for (const { text, state, detail } of rows) {
    const hasReceipt = arrived.has(Number(text)) && detail.receipt === `receipt-${text}`;
    if (state === "SENT" ? !hasReceipt : state !== "UNKNOWN") yield `${text} is wrongly ${state}`;
  }
}
