import { percentile } from "../api/percentile.js";
import type { Client } from "../installation/client.js";
import { withInstallation } from "../installation/install.js";
import { checkParcels } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { closedLoop } from "../workflows/workloads.mjs";
import type { Scaled } from "./run.js";

const CALLERS = 60;

/** One case that gets single `publish` calls, with ids, through one process and through three. */
export function hot(scaled: Scaled) {
  return withInstallation(async (installation) => {
    const clients: Client[] = [];
    while (clients.length < 3) clients.push(await installation.connect(await installation.serve()));

    async function feed(prefix: string, feeders: Client[], each: number) {
      const no = `${prefix}-0`;
      await feeders[0].publish("Tracked", { no });
      const latencies = [];
      const count = each * feeders.length;
      const { seconds, cpuMs } = await installation.time(() =>
        Promise.all(
          feeders.map(async (client, feeder) => {
            const loop = await closedLoop(CALLERS / feeders.length, { count: each }, (index) =>
              client.publish("Scanned", { no, amount: 1 }, `${feeder} ${index}`),
            );
            latencies.push(...loop.latencies);
          }),
        ),
      );
      await checkParcels(installation, prefix, 1, String(count));
      return { speed: count / seconds, cpuMs: cpuMs / count, p99: percentile(latencies, 99) };
    }

    const each = scaled(10_000, 500);
    await feed("WARM", clients, Math.ceil(each / 3));
    const one = await feed("ONE", clients.slice(0, 1), 3 * each);
    const three = await feed("THREE", clients, each);
    return [
      against("messages/s through one process", one.speed),
      against("messages/s through three", three.speed),
      against("CPU for each, × one process's", three.cpuMs / one.cpuMs),
      against("p99 ms through one process", one.p99),
      against("p99 ms through three", three.p99),
    ];
  });
}
