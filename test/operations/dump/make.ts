// Writes this release's dump, with an instance that is open in every kind of step.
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

const site = await installPack(await freshDatabase(), join(import.meta.dirname, "pack"));
try {
  await site.serve([], { STALL: "1" });
  await site.publish("Early", { id: "A" });
  await site.publish("Begin", { id: "A" });
  await until(async () => {
    const text = "select step || ' ' || state as open from waybill.tasks where live order by 1";
    return (await query(site.databaseUrl, text)).map(({ open }) => open).join() === OPEN.join();
  });
  const sql = dump(site.databaseUrl)
    // Lines that an older psql or server would not know.
    .replace(/^(\\(un)?restrict|SET transaction_timeout) .*\n/gm, "")
    .replaceAll(new RegExp(`${hostname().slice(0, 32)}(?=-[0-9a-f]{10})`, "g"), "worker");
  writeFileSync(join(import.meta.dirname, `${manifest.version}.sql.gz`), gzipSync(sql));
} finally {
  await site.close();
  await mochaHooks.afterAll();
}
