// Usage: npm run bench -- admission [--only rate|urgent|unreached] [--seconds N] [--tasks N] [--cases N]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { withInstallation } from "../installation/install.js";
import { rate } from "./rate.js";
import { unreached } from "./unreached.js";
import { urgent } from "./urgent.js";

const { only, ...given } = parseArgs({
  options: {
    only: { type: "string" },
    seconds: { type: "string", default: "20" },
    tasks: { type: "string", default: "100000" },
    cases: { type: "string", default: "2000" },
  },
}).values;
const sizes = { seconds: +given.seconds, tasks: +given.tasks, cases: +given.cases };

for (const [name, measure] of Object.entries({ rate, urgent, unreached })) {
  if (only && only !== name) continue;
  console.log(`\n### ${name}\n`);
  await withInstallation((site) => measure(site, sizes), join(import.meta.dirname, "pack"));
}
