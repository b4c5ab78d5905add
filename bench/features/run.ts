// What operators do with dsl/ocean, through the API, the command line and the console, in a small
// tenant and in a large one. Each figure is of one go, and its answer is checked.
//   --scale N     multiplies the large tenant's sizes, by default 1
//   --only TEXT   only the rows whose way or name has this text
import { parseArgs } from "node:util";
import { launchChromium } from "../../test/console/support/chromium.js";
import { copyOcean } from "../booking/waybill/pack.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { cpuMs } from "../installation/usage.js";
import { printTable } from "../report.mjs";
import { apiUses } from "./api.js";
import { commandLineUses } from "./command-line.js";
import { consoleUses } from "./console.js";
import { fillTenant, type Sizes } from "./tenant.js";

const { values } = parseArgs({
  options: { scale: { type: "string", default: "1" }, only: { type: "string", default: "" } },
});
const scaled = (count: number) => Math.ceil(count * Number(values.scale));
const SIZES: Record<string, Sizes> = {
  small: { bookings: 20, reviews: 5, boxes: 3, comments: 5, rates: 100 },
  large: {
    bookings: scaled(5000),
    reviews: scaled(500),
    boxes: scaled(1000),
    comments: scaled(1000),
    rates: scaled(100_000),
  },
};

const pack = copyOcean();

async function measure(installation: Installation) {
  const server = await installation.serve();
  const browser = await launchChromium();
  const rows = new Map<string, object>();
  try {
    for (const [size, sizes] of Object.entries(SIZES)) {
      const tenant = await fillTenant(await installation.connect(server, size), sizes);
      await installation.sql("analyze");
      for (const [way, uses] of Object.entries({
        console: consoleUses(tenant, browser),
        "command line": commandLineUses(tenant, pack),
        API: apiUses(tenant),
      })) {
        for (const [name, use] of Object.entries(uses)) {
          const key = `${way}: ${name}`;
          if (!key.includes(values.only)) continue;
          let ownMs: number | void;
          const callerBefore = cpuMs(process.pid);
          const taken = await installation.time(async () => (ownMs = await use()));
          const figures = {
            [`${size} ms`]: ownMs ?? taken.seconds * 1000,
            [`${size} CPU`]: taken.cpuMs,
            [`${size} caller`]: way === "console" ? "" : cpuMs(process.pid) - callerBefore,
          };
          console.error(`${size}, ${key}: ${taken.seconds.toFixed(1)} s`);
          rows.set(key, { way, what: name, ...rows.get(key), ...figures });
        }
      }
    }
  } finally {
    await browser.close();
  }
  return [...rows.values()];
}

const rows = await withInstallation(measure, pack);
printTable(Object.entries(SIZES).map(([tenant, sizes]) => ({ tenant, ...sizes })));
console.log(
  "\nCPU is the processor time of the server and PostgreSQL, and `caller` that of their caller.\n",
);
printTable(rows);
