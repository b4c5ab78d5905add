// Starts the platform on a throwaway database, and flies three made-up shipments through it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { start } from "waybill";

const PACK = "dsl/airfreight";
const MESSAGES = `${PACK}/shipments.jsonl`;
const SHIPMENTS = 3;

async function waybill(words, { url, key, databaseUrl }) {
  console.log(`\n$ waybill ${words.join(" ")}`);
  const env = { ...process.env, WAYBILL_URL: url, WAYBILL_KEY: key, DATABASE_URL: databaseUrl };
  const command = spawn(process.execPath, ["dist/src/cli/main.js", ...words], {
    env,
    stdio: "inherit",
  });
  const [status] = await once(command, "exit");
  if (status !== 0) throw new Error(`waybill ${words[0]} failed`);
}

async function showShipments(app, completions) {
  const shipments = {};
  for await (const { caseKey } of completions) {
    const { planned, actual, stagesOverPlan, verdict } = (await app.case("SHIPMENT", caseKey))
      .facts;
    shipments[caseKey[0]] = { planned, actual, stagesOverPlan, verdict };
    if (Object.keys(shipments).length === SHIPMENTS) break;
  }
  console.log("\nEach shipment has completed. Its facts, with times in minutes:");
  console.table(shipments);
}

async function demonstrate(app) {
  console.log(`Waybill is running ${PACK}/airfreight.way at ${app.url}`);
  console.log("Carriers now report on three shipments: some reports come early, and one twice.");
  const completions = app.events({ kinds: ["PROCESS_COMPLETED"] });
  await waybill(["publish", MESSAGES], app);
  await showShipments(app, completions);
  await waybill(["db", "verify"], app);

  if (process.stdin.isTTY && process.stdout.isTTY && !process.env.CI) {
    console.log(`\nLook around at ${app.url}/#key=${app.key}\nPress Ctrl-C to stop.`);
    await interrupted;
  }
  console.log(`\nTo work on it, with data that is kept: npx waybill dev ${PACK}`);
}

// The demonstration never writes to a database that is in use for something else.
delete process.env.DATABASE_URL;
const interrupted = Promise.race(
  ["SIGINT", "SIGTERM", "SIGHUP"].map((name) => once(process, name)),
);
const data = mkdtempSync(join(tmpdir(), "waybill-demonstration-"));
let app;
try {
  app = await start({ dir: PACK, data, port: 0 });
  await demonstrate(app);
} finally {
  await app?.stop();
  rmSync(data, { recursive: true, force: true });
}
