// Reads and subscriptions through `waybill dev`, from another process.
//   --cases N    how many are stored; a million take some minutes to store
//   --rounds N   how often each read is timed; below 100, its p99 is its slowest
//   --data DIR   keeps the database, for further runs with the same --cases
//   --only reads|subscribers
//   --list NAME  times only the pages of this list, such as `events`
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { graphql, startServer } from "../../test/support/cli.js";
import { printTable } from "../report.mjs";
import { populate, WATCHED } from "./populate.js";
import { timeReads } from "./reads.js";
import { timeSubscribers } from "./subscribers.js";

const { values: options } = parseArgs({
  options: {
    cases: { type: "string", default: "50000" },
    rounds: { type: "string", default: "5" },
    data: { type: "string" },
    list: { type: "string" },
    only: { type: "string" },
  },
});
const cases = Number(options.cases);
const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
chmodSync(folder, 0o755);
const data = options.data ?? join(folder, "data");
const server = await startServer(["dev", import.meta.dirname, "--data", data]);

try {
  const stored = await graphql(server, "{ cases(first: 1) { nodes { id } } }");
  if (stored.cases.nodes.length === 0) await populate(server, cases);
  if (options.only !== "subscribers") {
    console.log(
      `With ${cases.toLocaleString("en-US")} cases, pages of 50, median / p99 in ms (target 20):`,
    );
    printTable(await timeReads(server, cases, Number(options.rounds), options.list));
  }
  if (options.only !== "reads") {
    console.log(
      `\n${WATCHED} subscribers and 1,050 events/s, from sending a message to seeing it:`,
    );
    printTable(await timeSubscribers(server));
  }
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
