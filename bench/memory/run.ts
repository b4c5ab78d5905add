// Each way to fill a server's memory, on a heap of 400 MB and under `statement_timeout = 1s`, while
// another tenant publishes. It fails if the server dies or a limit is not named.
//   --only A,B       the trials to run; all of them take some minutes
//   --stored-by DIR  a built checkout of an earlier version, which stores the cases that are too
//                    large. By default this version does, with its limits raised.
import { parseArgs } from "node:util";
import { ownCluster, query } from "../../test/support/postgres.js";
import { printTable } from "../report.mjs";
import { openSite } from "./site.js";
import { TRIALS } from "./trials.js";

const { values: options } = parseArgs({
  options: { only: { type: "string" }, "stored-by": { type: "string" } },
});
const cluster = await ownCluster();
const rows = [];

for (const name of options.only?.split(",") ?? Object.keys(TRIALS)) {
  const { store, run, afterRestart } = TRIALS[name];
  await query(cluster.url, "create database trial");
  const url = Object.assign(new URL(cluster.url), { pathname: "trial" }).href;
  const site = await openSite(url, options["stored-by"]);
  try {
    if (store) await site.serveUnbounded().then(() => store(site));
    await site.sql("alter database trial set statement_timeout = '1s'");
    await site.serveCapped();
    rows.push({ trial: name, ...(await site.watch(() => run(site))) });
    if (afterRestart) {
      await site.serveCapped();
      rows.push({ trial: `${name}, restarted`, ...(await site.watch(() => afterRestart(site))) });
    }
    await site.verify();
    console.error(Object.values(rows.at(-1)).join("  "));
  } catch (error) {
    console.error(`${name} failed:`, error, site.log()?.slice(-3000));
    process.exitCode = 1;
  }
  await site.stop();
  await query(cluster.url, "drop database trial with (force)");
}

await cluster.remove();
if (rows.length > 0) printTable(rows);
