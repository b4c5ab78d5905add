import { join } from "node:path";
import { jsonLines, ROOT } from "../../test/support/cli.js";
import { NO_FREIGHT_LOG } from "../../test/support/freight.js";
import { withInstallation } from "../installation/install.js";
import { against } from "../installation/targets.js";
import { median } from "../report.mjs";
import type { Scaled } from "../scale/run.js";
import { ALL_SHIPMENTS, checkShipments, readLog, skipped } from "./freight.js";

const PAIRS = 4;
/** The first slice only warms the server up. */
const SLICES = 1 + 2 * PAIRS;
/** A writer whose position is this far ahead of the feed finds nothing to do. */
const AHEAD = 1e12;
/** It waits in the server, since a connection for each look would cost as much as the words. */
const AWAIT_WORDS = `do $$ begin
  while exists (select from waybill.search_head s, waybill.feed_head f where s.position < f.position)
  loop perform pg_sleep(0.05); end loop;
end $$`;

/**
 * What the writers of search words and report entries cost a pack with no index. Slices of the
 * freight log are sent with and without them in turn. The clock is too noisy to show a few percent,
 * so the processor time that the words then take to catch up is given too.
 */
export async function noIndex(scaled: Scaled) {
  if (NO_FREIGHT_LOG) return skipped();
  const shipments = scaled(ALL_SHIPMENTS);
  const log = readLog(shipments, []);
  const numbers = [...new Set(log.map(({ payload }) => payload.shipmentNo))];
  const sliceOf = new Map(numbers.map((number, place) => [number, place % SLICES]));
  const slices = Array.from({ length: SLICES }, (_, slice) =>
    log.filter(({ payload }) => sliceOf.get(payload.shipmentNo) === slice),
  );

  return withInstallation(
    async (installation) => {
      const { serve, connect, run, sql, time } = installation;
      const { env } = await connect(await serve());
      const moveWriter = (head: string, by: number) =>
        sql(`update waybill.${head} set position = position + $1`, [by]);
      async function send() {
        const slice = slices.pop();
        const cost = await time(() => run(["publish", "-"], env, jsonLines(slice)));
        return { ...cost, rate: slice.length / cost.seconds };
      }

      await send();
      const pairs = [];
      while (slices.length > 0) {
        await sql(AWAIT_WORDS);
        await moveWriter("search_head", AHEAD);
        await moveWriter("report_head", AHEAD);
        const without = await send();
        await moveWriter("search_head", -AHEAD);
        const words = (await time(() => sql(AWAIT_WORDS))).cpuMs / without.cpuMs;
        await moveWriter("report_head", -AHEAD);
        pairs.push({ words, speed: (await send()).rate / without.rate });
      }
      await checkShipments(installation, shipments);
      const middle = (name: string) => median(pairs.map((pair) => pair[name]));
      return [
        against("speed with both writers, × with neither", middle("speed"), { atLeast: 0.95 }),
        against("CPU for words, % of the messages'", middle("words") * 100),
      ];
    },
    join(ROOT, "dsl/airfreight"),
  );
}
