import { ok, strictEqual } from "node:assert";
import { join } from "node:path";
import { waybill } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folder.js";
import { inDays, tariffCsv, type Tenant, type Uses } from "./tenant.js";

const WIDE = ["BOOKING", "WIDE"];
const WHY = ["--reason", "A benchmark"];
const ON_VOYAGE = ["--type", "BOOKING", "--where", `{"voyageNo": {"eq": "V1"}}`];

export function commandLineUses({ client, bookings, reviews, rates }: Tenant, pack: string): Uses {
  const tariff = join(folderWith({ "tariff.csv": tariffCsv(rates, 1200) }), "tariff.csv");
  const run =
    (expected: string, ...words: string[]) =>
    async () => {
      const { status, stdout, stderr } = await waybill(words, { env: client.env });
      strictEqual(status, 0, stderr);
      ok(stdout.includes(expected), stdout.slice(-500));
    };
  const step = ["--step", 'gated["W0"]'];
  const [all, result] = [bookings + reviews + 1, `{"container": "W0"}`];
  return {
    "table load": run('"changed"', "table", "load", "Tariff", tariff, "--json"),
    "table export": run(`L${rates - 1},`, "table", "export", "Tariff"),
    "schedules list": run("NIGHTLY", "schedules", "list"),
    "case move-timer": run(
      "Moved",
      "case",
      "move-timer",
      ...WIDE,
      ...step,
      "--to",
      inDays(60),
      ...WHY,
    ),
    "case rewind --dry-run": run(
      "slot",
      "case",
      "rewind",
      ...WIDE,
      "--step",
      "GATE.trips",
      "--dry-run",
    ),
    "case skip": run("gated", "case", "skip", ...WIDE, ...step, "--result", result, ...WHY),
    scenario: run("publish Packed", "scenario", ...WIDE),
    replay: run(`"cases":${all},"same":`, "replay", pack, "--json"),
    "case erase": run("Changed", "case", "erase", ...WIDE, "--text", "Minh Pham", ...WHY),
    "cases pause": run(`${bookings} done`, "cases", "pause", ...ON_VOYAGE, "--apply", ...WHY),
    "cases unpause": run(`${bookings} done`, "cases", "unpause", ...ON_VOYAGE, "--apply", ...WHY),
  };
}
