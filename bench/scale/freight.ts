import { deepStrictEqual } from "node:assert";
import { join } from "node:path";
import { jsonLines, ROOT } from "../../test/support/cli.js";
import { convertFreight, NO_FREIGHT_LOG } from "../../test/support/freight.js";
import { withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import type { Scaled } from "./run.js";

const ALL_SHIPMENTS = 3942;
const WARM_UP_SHIPMENTS = 400;

const read = (shipments: number, ...words: string[]) =>
  convertFreight(shipments, words)
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const renamed = (fields, copy: string) => ({
  ...fields,
  shipmentNo: `${fields.shipmentNo}${copy}`,
});

function logOf(shipments: number, copies: string[], sideBySide = false) {
  const lines = read(shipments);
  const copyOf = (line, copy: string) => ({ ...line, payload: renamed(line.payload, copy) });
  return sideBySide
    ? lines.flatMap((line) => copies.map((copy) => copyOf(line, copy)))
    : copies.flatMap((copy) => lines.map((line) => copyOf(line, copy)));
}

function timeLog(shipments: number, times: number, sideBySide = false) {
  const copies = Array.from({ length: times }, (_, copy) => `X${copy}`);
  const log = logOf(shipments, copies, sideBySide);
  const input = jsonLines(log);
  return withInstallation(
    async ({ serve, connect, run, sql, time }) => {
      const { env } = await connect(await serve());
      const warmUp = logOf(Math.min(shipments, WARM_UP_SHIPMENTS), ["W"]);
      await run(["publish", "-"], env, jsonLines(warmUp));
      const { seconds, cpuMs } = await time(() => run(["publish", "-"], env, input));

      const stored = await sql("select facts - 'outbound' as facts from waybill.cases");
      const factsOf = new Map(stored.map(({ facts }) => [facts.shipmentNo, facts]));
      for (const shipment of read(shipments, "--expected")) {
        for (const expected of copies.map((copy) => renamed(shipment, copy))) {
          deepStrictEqual(factsOf.get(expected.shipmentNo), expected);
        }
      }
      return { messages: log.length, speed: log.length / seconds, cpuMs: cpuMs / log.length };
    },
    join(ROOT, "dsl/airfreight"),
  );
}

/**
 * The Cargo 2000 log through `waybill publish`, once and ten times over. Side by side, more
 * shipments are under way at once than the cache holds.
 */
export async function freight(scaled: Scaled) {
  if (NO_FREIGHT_LOG) {
    console.log(NO_FREIGHT_LOG);
    return [];
  }
  const shipments = scaled(ALL_SHIPMENTS);
  const once = await timeLog(shipments, 1);
  const rows = [against(`${once.messages} messages, a second`, once.speed, { atLeast: 6000 })];
  for (const sideBySide of [false, true]) {
    const { speed, cpuMs } = await timeLog(shipments, 10, sideBySide);
    const how = sideBySide ? "ten logs side by side" : "ten logs in a row";
    rows.push(
      against(`${how}: time for each message, × that`, once.speed / speed, { atMost: 1.2 }),
      against(`${how}: CPU for each message, × that`, cpuMs / once.cpuMs, { atMost: 1.2 }),
    );
  }
  return rows;
}
