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

/** The copies go line by line, so that as many times the shipments are under way at once. */
const logOf = (shipments: number, copies: string[]) =>
  read(shipments).flatMap((line) =>
    copies.map((copy) => ({ ...line, payload: renamed(line.payload, copy) })),
  );

function timeLog(shipments: number, times: number) {
  const copies = Array.from({ length: times }, (_, copy) => `X${copy}`);
  const log = logOf(shipments, copies);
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

/** The Cargo 2000 log through `waybill publish`, once and ten times over. */
export async function freight(scaled: Scaled) {
  if (NO_FREIGHT_LOG) {
    console.log(NO_FREIGHT_LOG);
    return [];
  }
  const once = await timeLog(scaled(ALL_SHIPMENTS), 1);
  const tenfold = await timeLog(scaled(ALL_SHIPMENTS), 10);
  return [
    against(`${once.messages} messages, a second`, once.speed, { atLeast: 6000 }),
    against(`${tenfold.messages} messages, a second`, tenfold.speed),
    against("time for each, × the small log's", once.speed / tenfold.speed, { atMost: 1.2 }),
    against("CPU for each, × the small log's", tenfold.cpuMs / once.cpuMs, { atMost: 1.2 }),
  ];
}
