import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { folderWith } from "../../test/support/folder.js";
import { until } from "../../test/support/until.js";
import { VOYAGES } from "../../test/support/voyages.js";
import { withInstallation } from "../installation/install.js";
import { publishAll } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import type { Scaled } from "../scale/run.js";

const moved = (n: number) => {
  const payload = { voyage: "V", n, etd: `290${n}-01-01T00:00:00Z` };
  return { message: "Moved", id: `move ${n}`, payload };
};

/** One message moves the deadlines of 10,000 cases. The server of a second is killed half-way. */
export function fanOut(scaled: Scaled) {
  const count = scaled(10_000);
  return withInstallation(
    async ({ serve, connect, sql, time }) => {
      const server = await serve();
      const client = await connect(server);
      const booked = (no: string, voyage: string) => ({
        message: "Booked",
        payload: { no, voyage },
      });
      await publishAll(client, count, (index) => booked(`B${index}`, "V"));
      const countMoved = async (n: number) => {
        const dueAt = Date.parse(moved(n).payload.etd);
        const text = `select count(*) from waybill.tasks where (detail ->> 'dueAt')::bigint = ${dueAt}`;
        return Number((await sql(text))[0].count);
      };

      let isOver = false;
      const moving = time(() => client.publishMany([moved(1)])).finally(() => (isOver = true));
      let slowestMs = 0;
      for (let other = 0; ; other++) {
        const began = performance.now();
        await client.publishMany([booked(`OTHER${other}`, "W")]);
        slowestMs = Math.max(slowestMs, performance.now() - began);
        if (isOver) break;
        await sleep(50);
      }
      const { seconds, cpuMs } = await moving;
      await until(async () => (await countMoved(1)) === count, 120_000);

      const interrupted = client.publishMany([moved(2)]).catch(() => {});
      await until(async () => (await countMoved(2)) > 0);
      process.kill(server.pid, "SIGKILL");
      await interrupted;
      const beforeKill = await countMoved(2);
      await serve();
      await until(async () => (await countMoved(2)) === count, 120_000);
      const right = await sql("select from waybill.cases where facts -> 'log' = '[1, 2]'");
      strictEqual(right.length, count);
      return [
        against(`seconds until it is answered, with ${count} cases`, seconds, { atMost: 5 }),
        against("CPU µs for each", (cpuMs * 1000) / count),
        against("ms for the slowest other message meanwhile", slowestMs),
        against("cases that a second had reached at the kill", beforeKill),
      ];
    },
    folderWith({ "voyages.way": VOYAGES }),
  );
}
