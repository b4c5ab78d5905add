// The whole Cargo 2000 log through `waybill dev` and `waybill publish -`, with a subscriber. The
// time is that of the publish command, and every shipment's facts are checked afterwards.
import { FREIGHT_RUNS, NO_FREIGHT_LOG, runFreight } from "../../test/support/freight.js";
import { printTable } from "../report.mjs";

const ALL_SHIPMENTS = 3942;

if (NO_FREIGHT_LOG) {
  console.log(NO_FREIGHT_LOG);
} else {
  const rows = [];
  for (const run of FREIGHT_RUNS) {
    const result = await runFreight(run, ALL_SHIPMENTS);
    console.log(`${run.name}: ${result.seconds.toFixed(1)} s, and every check passed.`);
    rows.push({ log: run.name, ...result, "messages/s": result.messages / result.seconds });
  }
  printTable(rows);
}
