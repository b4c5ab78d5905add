// The inbox's lists and `workload` through `waybill dev`, with many open reviews.
//   --tasks N    how many are open; most are copies made in SQL
import assert from "node:assert";
import { chmodSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { graphql, startServer } from "../../test/support/cli.js";
import { copyCases } from "../api/copy-cases.js";
import { callerWith, PUBLISH_MANY } from "../api/populate.js";
import { median, printTable } from "../report.mjs";

const MODELS = 100;
const ROUNDS = 3;

const CALLERS = {
  reader: 'grants: "read"',
  manager: 'roles: "MANAGER"',
  "rare role": 'roles: "AUDIT"',
  "partner 1/2": 'roles: "SHIPPER", party: "large"',
  "partner of 1": 'roles: "SHIPPER", party: "small"',
};

const inbox = (order) => `tasks(kinds: [HUMAN, REVIEW], states: [WAITING_INPUT, WAITING_REVIEW],
  ${order}) { nodes { id dueAt } }`;
const READS = {
  "by priority": inbox("byPriority: true"),
  "by priority and due": inbox("byPriority: true, byDue: true"),
  "the free ones": inbox("byPriority: true, byDue: true, assigned: false"),
  "by due": inbox("byDue: true"),
  workload: "workload { assignee count }",
};

const { values } = parseArgs({ options: { tasks: { type: "string", default: "100000" } } });
const folder = mkdtempSync(join(tmpdir(), "waybill-bench-"));
chmodSync(folder, 0o755);
const server = await startServer(["dev", import.meta.dirname, "--data", join(folder, "data")]);

try {
  const payloads = Array.from({ length: MODELS }, (_, index) => ({
    no: `M${index}`,
    customer: index % 2 ? "large" : `c${index}`,
    index,
  }));
  payloads.push({ no: "RARE", customer: "small", index: -1 });
  const inputs = payloads.map((payload) => ({ message: "Opened", payload }));
  await graphql(server, PUBLISH_MANY, { inputs });
  const copies = Math.ceil(Number(values.tasks) / (2 * MODELS));
  await copyCases(server.databaseUrl, "M", copies, { live: true });

  const rows = Object.keys(READS).map((read) => ({ read }));
  for (const [name, rights] of Object.entries(CALLERS)) {
    const caller = await callerWith(server, name, rights);
    for (const row of rows) {
      const times = [];
      while (times.length < ROUNDS) {
        const began = performance.now();
        const { found } = await graphql(caller, `{ found: ${READS[row.read]} }`);
        times.push(performance.now() - began);
        assert((found.nodes ?? found).length > 0, `${row.read}, as ${name}`);
      }
      row[name] = median(times);
    }
  }
  console.log(`With ${values.tasks} open reviews, pages of 50, median in ms:`);
  printTable(rows);
} finally {
  await server.stop();
  rmSync(folder, { recursive: true });
}
