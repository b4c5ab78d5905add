// The Cargo 2000 log through `waybill replay`, with a small heap: unchanged, and then with another
// `Punctuality`. Usage: npm run bench -- replay [--shipments N]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { expect } from "chai";
import { ROOT, startServer, waybill } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folder.js";
import { convertFreight, NO_FREIGHT_LOG } from "../../test/support/freight.js";
import { printTable } from "../report.mjs";

const { values } = parseArgs({ options: { shipments: { type: "string", default: "3942" } } });
const shipments = Number(values.shipments);
const SOURCE = readFileSync(`${ROOT}/dsl/airfreight/airfreight.way`, "utf8");

if (NO_FREIGHT_LOG) {
  console.log(NO_FREIGHT_LOG);
} else {
  const results = convertFreight(shipments, ["--expected"]).trim().split("\n");
  const expected = results.map((line) => JSON.parse(line));
  const server = await startServer(["dev", "dsl/airfreight", "--data", folderWith()]);
  try {
    const input = convertFreight(shipments, []);
    expect((await waybill(["publish", "-"], { env: server.env, input })).status).to.equal(0);
    const env = { ...server.env, NODE_OPTIONS: "--max-old-space-size=128" };
    const rows = [];
    for (const minutes of [1440, 720]) {
      const dir = folderWith({ "pack.way": SOURCE.replaceAll("1440", String(minutes)) });
      const began = performance.now();
      const { stdout, stderr, status } = await waybill(["replay", dir, "--json"], { env });
      const seconds = (performance.now() - began) / 1000;
      expect(status, stderr).to.equal(0);
      const { differences, ...counts } = JSON.parse(stdout);
      const predicted = expected
        .filter(({ actual, planned }) => actual - planned > minutes && actual - planned <= 1440)
        .map(({ shipmentNo }) => `${shipmentNo} case.verdict LATE VERY_LATE`);
      const found = differences.map((it) => `${it.key[0]} ${it.what} ${it.before} ${it.after}`);
      expect(found).to.have.members(predicted);
      expect(counts.same).to.equal(expected.length - predicted.length);
      rows.push({ "very late after": minutes, ...counts, seconds });
    }
    printTable(rows);
  } finally {
    await server.stop();
  }
}
