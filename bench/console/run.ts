// The console in Chromium, against `waybill dev` on the same machine.
//   --cases N     how many are stored
//   --seconds N   how long the control room's memory is watched
import { cpSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { launchChromium } from "../../test/console/support/chromium.js";
import { startServer } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folder.js";
import { callerWith, populate } from "../api/populate.js";
import { printTable } from "../report.mjs";
import { timeFirstView } from "./first-view.js";
import { watchMemory } from "./memory.js";
import { timeWide, WIDE_PACK } from "./wide.js";

const { values: options } = parseArgs({
  options: {
    cases: { type: "string", default: "100000" },
    seconds: { type: "string", default: "60" },
  },
});
const cases = Number(options.cases);
const pack = folderWith({ "wide.way": WIDE_PACK });
for (const name of ["bookings.way", "waybill.config.mjs"]) {
  cpSync(join(import.meta.dirname, "../api", name), join(pack, name));
}
const server = await startServer(["dev", pack, "--data", folderWith()]);
const browser = await launchChromium();

async function open({ key = server.key, script = "" } = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-GB" });
  await page.addInitScript(script);
  await page.goto(`${server.url}/#key=${key}`);
  return page;
}

try {
  await populate(server, cases);
  const partner = await callerWith(server, "partner", `roles: ["SHIPPER"], party: "large"`);
  console.log(`The control room's first view, with ${cases.toLocaleString("en-US")} cases:`);
  printTable([
    await timeFirstView(open, "admin", server.key),
    await timeFirstView(open, "a partner with a fifth of them", partner.key),
  ]);
  console.log("\nA workflow with 1,000 branches:");
  printTable([await timeWide(server, open, "EACH"), await timeWide(server, open, "PARALLEL")]);
  console.log("\nThe control room's memory:");
  printTable(await watchMemory(server, open, Number(options.seconds)));
} finally {
  await browser.close();
  await server.stop();
}
