// A table's overlap check, look-ups and memory, and then a load of UN/LOCODE through the command line.
// Usage: npm run bench -- tables [--rows N]
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { printTable } from "../report.mjs";

const { values } = parseArgs({ options: { rows: { type: "string", default: "100000" } } });

function measure(script, ...words) {
  const args = ["--expose-gc", join(import.meta.dirname, script), ...words];
  const output = execFileSync(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  return output.length > 0 ? [JSON.parse(output.toString())] : [];
}

printTable(["1000", "1"].flatMap((lanes) => measure("look-ups.mjs", values.rows, lanes)));
console.log();
for (const row of measure("unlocode.mjs")) printTable([row]);
