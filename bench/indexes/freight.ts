import { deepStrictEqual, notStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { jsonLines, ROOT, waybill } from "../../test/support/cli.js";
import { folderWith } from "../../test/support/folder.js";
import { convertFreight, NO_FREIGHT_LOG } from "../../test/support/freight.js";
import { until } from "../../test/support/until.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import type { Scaled } from "../scale/run.js";

export const ALL_SHIPMENTS = 3942;
const BY_KEY = join(ROOT, "dsl/airfreight");

/** The reference pack, with reports that name only their leg. */
function packByLeg(): string {
  const changes = [
    ["  outbound: Leg?\n", "  outbound: Leg?\n  legs: [Code] = []\n  index legId = case.legs\n"],
    ["SHIPMENT keep 30d { shipmentNo: Code, ", "SHIPMENT by legId keep 30d { "],
    [
      "as plan {\n",
      "as plan {\n    set case.legs = map(plan.inbound, it => it.legId) + [plan.outbound.legId]\n",
    ],
  ];
  let text = readFileSync(join(BY_KEY, "airfreight.way"), "utf8");
  for (const [from, to] of changes) {
    notStrictEqual(text.indexOf(from), -1, from);
    text = text.replace(from, to);
  }
  return folderWith({ "airfreight.way": text });
}

export const readLog = (shipments: number, words: string[]) =>
  convertFreight(shipments, words)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

function byLeg(line) {
  if (line.message !== "StageReported") return line;
  const { shipmentNo: _, ...payload } = line.payload;
  return { ...line, payload };
}

export async function checkShipments({ sql }: Installation, shipments: number) {
  const text =
    "select facts - 'outbound' - 'legs' as facts from waybill.cases where facts ->> 'verdict' notnull";
  await until(async () => (await sql(text)).length === shipments, 60_000);
  const factsOf = new Map((await sql(text)).map(({ facts }) => [facts.shipmentNo, facts]));
  for (const expected of readLog(shipments, ["--expected"])) {
    deepStrictEqual(factsOf.get(expected.shipmentNo), expected);
  }
}

function timeLog(shipments: number, log: object[], pack: string, grant = "admin") {
  return withInstallation(async (installation) => {
    const { serve, connect, run, time } = installation;
    const { env } = await connect(await serve());
    const key = await run([
      "keys",
      "create",
      "--tenant",
      "acme",
      "--subject",
      "log",
      "--grant",
      grant,
    ]);
    const input = jsonLines(log);
    const cost = await time(() => run(["publish", "-"], { ...env, WAYBILL_KEY: key }, input));
    await checkShipments(installation, shipments);
    return cost;
  }, pack);
}

/** The Cargo 2000 log through `waybill publish`, by key and by leg. */
export async function freight(scaled: Scaled) {
  if (NO_FREIGHT_LOG) return skipped();
  const shipments = scaled(ALL_SHIPMENTS);
  const log = readLog(shipments, []);
  const key = await timeLog(shipments, log, BY_KEY);
  // Without `read`, the command cannot group messages by case. By leg it never can.
  const ungrouped = await timeLog(shipments, log, BY_KEY, "publish");
  const leg = await timeLog(shipments, log.map(byLeg), packByLeg());
  return [
    against("messages a second, by key", log.length / key.seconds),
    against("by leg, × that", key.seconds / leg.seconds, { atLeast: 0.7 }),
    against("messages for each CPU second, by leg, × by key", key.cpuMs / leg.cpuMs),
    against("by leg, × by key in the file's order", ungrouped.seconds / leg.seconds),
    against("the same, for each CPU second", ungrouped.cpuMs / leg.cpuMs),
  ];
}

/** Two servers each take every other line. One is killed, and its lines are sent again to the other. */
export async function onTwoServers(scaled: Scaled, words: string[]) {
  if (NO_FREIGHT_LOG) return skipped();
  const shipments = scaled(ALL_SHIPMENTS);
  const log = readLog(shipments, words).map(byLeg);
  const halves = [0, 1].map((half) => jsonLines(log.filter((_, place) => place % 2 === half)));
  await withInstallation(async (installation) => {
    const { serve, connect, run, sql } = installation;
    const [doomed, survivor] = [await serve(), await serve()];
    const [first, second] = [await connect(doomed), await connect(survivor)];
    const arrived = async () => (await sql("select count(*) from waybill.dispatches"))[0].count;
    await Promise.all([
      waybill(["publish", "-"], { env: first.env, input: halves[0] }),
      run(["publish", "-"], second.env, halves[1]),
      until(async () => (await arrived()) >= log.length / 3, 200_000).then(() =>
        process.kill(doomed.pid, "SIGKILL"),
      ),
    ]);
    await run(["publish", "-"], second.env, halves[0]);
    await checkShipments(installation, shipments);
  }, packByLeg());
  return [against("shipments that are right", shipments)];
}

export function skipped() {
  console.log(NO_FREIGHT_LOG);
  return [];
}
