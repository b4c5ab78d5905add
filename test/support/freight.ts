import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { expect } from "chai";
import { createClient } from "graphql-ws";
import WebSocket from "ws";
import { graphql, ROOT, startServer, waybill } from "./cli.js";
import { folderWith } from "./folder.js";
import { until } from "./until.js";

const CONVERTER = join(ROOT, "../shared/data/cargo2000/to-messages.mjs");

export const NO_FREIGHT_LOG = existsSync(CONVERTER)
  ? undefined
  : "skipped: the Cargo 2000 freight log is not in ../shared/data/cargo2000";

/** The ways in which the log is sent. Each must give the same facts. */
export const FREIGHT_RUNS = [
  { name: "in order of time", options: [] },
  { name: "reversed", options: ["--order", "reversed"] },
  { name: "shuffled, with duplicates", options: ["--order", "shuffled", "--duplicates"] },
  { name: "killed half-way and sent again", options: [], kill: true },
];

/** The JSON Lines that the log's converter prints for its first shipments. */
export function convertFreight(shipments: number, options: string[]): string {
  return execFileSync(process.execPath, [CONVERTER, "--count", String(shipments), ...options], {
    encoding: "utf8",
    maxBuffer: Infinity,
  });
}

/** Sends the log through `dev` and `publish`, checks all that follows, and times the sending. */
export async function runFreight({ options, kill = false }, shipments: number) {
  const input = convertFreight(shipments, options);
  const lines = input.trim().split("\n");
  const results = convertFreight(shipments, ["--expected"]);
  const expected = JSON.parse(`[${results.trim().replaceAll("\n", ",")}]`);
  const command = ["dev", "dsl/airfreight", "--data", folderWith()];

  let server = await startServer(command);
  const seen = { shipments: [], cursor: (await graphql(server, "{ cursor }")).cursor };
  let subscriber = subscribe(server, seen);
  try {
    if (kill) {
      await killHalfWay(server, lines);
      await subscriber.dispose();
      server = await startServer(command);
      subscriber = subscribe(server, seen);
    }

    const began = performance.now();
    const published = await waybill(["publish", "-", "--json"], { env: server.env, input });
    const seconds = (performance.now() - began) / 1000;
    expect(published).to.include({ status: 0, stderr: "" });
    const { assigned, attached, ignored, duplicate } = JSON.parse(published.stdout);
    expect(assigned + attached + ignored + duplicate).to.equal(lines.length);
    if (kill) expect(duplicate).to.be.within(1, lines.length - 1);
    else expect(duplicate).to.equal(lines.length - new Set(lines).size);

    await until(() => seen.shipments.length >= expected.length);
    const facts = await factsOfShipments(server);
    expect(facts.size).to.equal(expected.length);
    for (const shipment of expected) expect(facts.get(shipment.shipmentNo)).to.include(shipment);
    const verified = await waybill(["db", "verify"], { env: server.env });
    expect(verified.status, verified.stdout + verified.stderr).to.equal(0);
    expect(seen.shipments).to.have.members(expected.map(({ shipmentNo }) => shipmentNo));
    expect(await server.stop(), server.stderr()).to.equal(0);
    return { shipments: expected.length, messages: lines.length, seconds };
  } finally {
    await subscriber.dispose();
    await server.stop();
  }
}

async function killHalfWay(server, lines: string[]) {
  const input = new PassThrough();
  const interrupted = waybill(["publish", "-"], { env: server.env, input });
  // The last line is held back, so that the command cannot finish before the kill.
  input.write(`${lines.slice(0, -1).join("\n")}\n`);
  const arrived = async () =>
    (await graphql(server, "{ dispatches { totalCount } }")).dispatches.totalCount;
  await until(async () => (await arrived()) >= lines.length / 2, 120_000);
  await server.stop("SIGKILL");
  input.end(lines.at(-1));
  const { status, stderr } = await interrupted;
  expect(status, "the publish that lost its server").to.equal(1);
  expect(stderr).to.match(/cannot be reached.*\nStopped at line \d+/);
}

/** Notes each completion after `seen.cursor`, and moves that cursor on. */
function subscribe({ url, key }, seen) {
  const client = createClient({
    url: `${url.replace("http", "ws")}/graphql`,
    webSocketImpl: WebSocket,
    connectionParams: { authorization: `Bearer ${key}` },
    retryAttempts: 0,
  });
  const query = `subscription ($after: String) {
    events(filter: { kinds: [PROCESS_COMPLETED] }, after: $after) { cursor caseKey }
  }`;
  client.subscribe<{ events: { cursor: string; caseKey: string[] } }>(
    { query, variables: { after: seen.cursor } },
    {
      next({ data: { events } }) {
        seen.shipments.push(events.caseKey[0]);
        seen.cursor = events.cursor;
      },
      // A stream that ends early shows as completions that were never seen.
      error() {},
      complete() {},
    },
  );
  return client;
}

async function factsOfShipments(server) {
  const query = `query ($after: String) {
    cases(type: "SHIPMENT", first: 500, after: $after) {
      nodes { facts }
      pageInfo { hasNextPage endCursor }
    }
  }`;
  const facts = new Map();
  for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage;) {
    const { cases } = await graphql(server, query, { after: page.endCursor });
    for (const node of cases.nodes) facts.set(node.facts.shipmentNo, node.facts);
    page = cases.pageInfo;
  }
  return facts;
}
