// Writes this release's two dumps: one of the pack in this folder, and one of that in `voyage`.
import { writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import manifest from "../../../package.json" with { type: "json" };
import { freshDatabase, mochaHooks, query } from "../../support/postgres.js";
import { until } from "../../support/until.js";
import { dump } from "../backup.js";
import { installPack } from "../installed.js";

const OPEN = [
  "broken FAILED",
  "byHand WAITING_INPUT",
  "check WAITING_REVIEW",
  "flaky RETRY_WAIT",
  "invoice WAITING_INPUT",
  "nap WAITING_INPUT",
  "outside PLANNED",
  "part RUNNING",
  "part RUNNING",
  "reply WAITING_INPUT",
  "round RUNNING",
  "slow RUNNING",
  "unserved PLANNED",
];

async function openEveryStep(site) {
  await site.publish("Early", { id: "A" });
  await site.publish("Begin", { id: "A" });
  await until(async () => {
    const text = "select step || ' ' || state as open from waybill.tasks where live order by 1";
    return (await query(site.databaseUrl, text)).map(({ open }) => open).join() === OPEN.join();
  });
}

async function bookVoyage(site) {
  await site.ask(`mutation {
    loadTable(table: "Tariff", rows: [{ port: "VNSGN", usd: "120.5" }]) { version }
    pause(kind: SKILL, target: "Reserve", reason: "outage") { target }
  }`);
  await site.publish("GatedIn", { box: "BOX2" }, "early");
  const notes = Array.from({ length: 500 }, (_, n) => `note ${n} of many`);
  await site.publish("Booked", { no: "B", voyage: "V1", cutOff: "2130-01-10T00:00:00Z", notes });
  for (const line of ["rice", "tea"]) await site.publish("Listed", { no: "B", line });
  for (const text of ["long ".repeat(300), "short"])
    await site.publish("Remark", { no: "B", text });
  await site.ask('mutation { addComment(type: "BOOKING", key: ["B"], text: "Fragile") { id } }');
  await until(async () => (await site.count("case_words")) > 0);
}

async function writeDump(folder: string, fill) {
  const site = await installPack(await freshDatabase(), join(folder, "pack"));
  try {
    await site.serve([], { STALL: "1" });
    await fill(site);
    const sql = dump(site.databaseUrl)
      // Lines that an older psql or server would not know.
      .replace(/^(\\(un)?restrict|SET transaction_timeout) .*\n/gm, "")
      .replaceAll(new RegExp(`${hostname().slice(0, 32)}(?=-[0-9a-f]{10})`, "g"), "worker");
    writeFileSync(join(folder, `${manifest.version}.sql.gz`), gzipSync(sql));
  } finally {
    await site.close();
  }
}

try {
  await writeDump(import.meta.dirname, openEveryStep);
  await writeDump(join(import.meta.dirname, "voyage"), bookVoyage);
} finally {
  await mochaHooks.afterAll();
}
