// Reads and subscriptions through `waybill dev`, from another process. BENCH_CASES sets how many
// cases are stored; a million take some minutes to store.
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { graphql, startServer } from "../../test/support/cli.js";
import { until } from "../../test/support/until.js";
import { printTable } from "../report.mjs";
import { copyCase, CUSTOMERS } from "./copy-cases.js";
import { timeReads } from "./reads.js";
import { PUBLISH_MANY, SUBSCRIBERS, timeSubscribers } from "./subscribers.js";

const cases = Number(process.env.BENCH_CASES ?? 50_000);
const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
chmodSync(folder, 0o755);
const server = await startServer(["dev", import.meta.dirname, "--data", join(folder, "data")]);

async function book(payloads) {
  const inputs = payloads.map((payload) => ({ message: "Booked", payload }));
  while (inputs.length > 0) await graphql(server, PUBLISH_MANY, { inputs: inputs.splice(0, 1000) });
  const pricing = `{ processInstances(process: "PRICING", states: RUNNING) { totalCount } }`;
  await until(async () => (await graphql(server, pricing)).processInstances.totalCount === 0);
}

async function partnerKey(number) {
  const rights = `subject: "partner${number}", roles: "SHIPPER", party: "customer${number}"`;
  return (await graphql(server, `mutation { createKey(${rights}) { key } }`)).createKey.key;
}

try {
  const watched = Array.from({ length: SUBSCRIBERS }, (_, index) => ({
    no: `W${index}`,
    customer: `customer${index % CUSTOMERS}`,
    doubtful: true,
  }));
  await book([...watched, { no: "ORIGINAL", customer: "" }]);
  await copyCase(server.databaseUrl, "ORIGINAL", cases);
  const partners = await Promise.all(
    Array.from({ length: CUSTOMERS }, (_, number) => partnerKey(number)),
  );

  console.log(`With ${cases.toLocaleString("en-US")} cases stored, a first page of 50:`);
  printTable(await timeReads(server, { url: server.url, key: partners[7] }, cases));

  console.log(
    `\n${SUBSCRIBERS} subscribers and 1,050 events/s, from sending a message to seeing it:`,
  );
  printTable([
    {
      stream: "events, by a reader",
      ...(await timeSubscribers(server, "events", () => server.key)),
    },
    {
      stream: "caseChanged, by partners",
      ...(await timeSubscribers(server, "caseChanged", (index) => partners[index % CUSTOMERS])),
    },
  ]);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
