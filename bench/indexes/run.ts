// Messages by index. Each part has a database of its own and checks its results.
//   --part NAME   any of freight, inOrder, reversed, shuffled, race, fanOut, noIndex; by default all
//   --scale N     by default 0.1; the targets are for 1
import { parseArgs } from "node:util";
import { printTable } from "../report.mjs";
import { fanOut } from "./fan-out.js";
import { freight, onTwoServers } from "./freight.js";
import { noIndex } from "./no-index.js";
import { race } from "./race.js";

const PARTS = {
  freight,
  inOrder: (scaled) => onTwoServers(scaled, []),
  reversed: (scaled) => onTwoServers(scaled, ["--order", "reversed"]),
  shuffled: (scaled) => onTwoServers(scaled, ["--order", "shuffled", "--duplicates"]),
  race,
  fanOut,
  noIndex,
};

const { values } = parseArgs({
  options: {
    part: { type: "string", multiple: true, default: Object.keys(PARTS) },
    scale: { type: "string", default: "0.1" },
  },
});
const scale = Number(values.scale);
if (!(scale > 0) || values.part.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`--scale is above 0, and --part takes one of ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

for (const name of values.part) {
  const rows = await PARTS[name]((full: number) => Math.max(1, Math.round(full * scale)));
  console.log(`${name}, at scale ${scale}:`);
  if (rows.length > 0) printTable(rows);
  console.log();
}
