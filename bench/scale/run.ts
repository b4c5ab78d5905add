// What size does to cost. Each part has a database of its own and checks its results.
//   --part NAME   any of freight, parked, timers, hot, history, flood; by default all
//   --scale N     by default 0.02; the targets are for 1
import { parseArgs } from "node:util";
import { printTable } from "../report.mjs";
import { flood } from "./flood.js";
import { freight } from "./freight.js";
import { history } from "./history.js";
import { hot } from "./hot.js";
import { parked } from "./parked.js";
import { timers } from "./timers.js";

const PARTS = { freight, parked, timers, hot, history, flood };

const { values } = parseArgs({
  options: {
    part: { type: "string", multiple: true, default: Object.keys(PARTS) },
    scale: { type: "string", default: "0.02" },
  },
});
const scale = Number(values.scale);
if (!(scale > 0) || values.part.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`--scale is above 0, and --part takes one of ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const scaled = (full: number, least = 1) => Math.max(least, Math.round(full * scale));
export type Scaled = typeof scaled;

for (const name of values.part) {
  const rows = await PARTS[name](scaled);
  console.log(`${name}, at scale ${scale}:`);
  if (rows.length > 0) printTable(rows);
  console.log();
}
