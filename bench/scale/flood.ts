import { ok, strictEqual } from "node:assert";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { percentile } from "../api/percentile.js";
import type { Client } from "../installation/client.js";
import { withInstallation } from "../installation/install.js";
import { PUBLISH_MANY } from "../installation/operations.js";
import { checkParcels, parcel, untilNone } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { memoryMb } from "../installation/usage.js";
import { closedLoop } from "../workflows/workloads.mjs";
import type { Scaled } from "./run.js";

/** Each is far more than one process takes in at once. The last two are of small requests. */
const FLOODS = [
  { callers: 50, size: 1000 },
  { callers: 200, size: 1000 },
  { callers: 2000, size: 1 },
  { callers: 500, size: 100 },
];
const PROBE_EVERY_MS = 50;

/** Keeps `callers` batches in flight, with no pause after a refusal. */
async function pour(client: Client, prefix: string, { callers, size }, seconds: number) {
  const outcomes = { accepted: 0, refused: 0 };
  await closedLoop(callers, { seconds }, async (batch) => {
    const inputs = Array.from({ length: size }, (_, index) => ({
      message: "Priced",
      payload: parcel(prefix, batch * size + index),
    }));
    const { data, errors } = await client.send(PUBLISH_MANY, { inputs });
    const answers =
      data?.publishMany ?? inputs.map(() => ({ errorCode: errors[0].extensions.code }));
    for (const { errorCode } of answers) {
      if (errorCode) strictEqual(errorCode, "UNAVAILABLE");
      outcomes[errorCode ? "refused" : "accepted"]++;
    }
  });
  return outcomes;
}

/** One tenant sends far more than can be done, while another runs twenty small processes a second. */
export function flood(scaled: Scaled) {
  return withInstallation(async (installation) => {
    const server = await installation.serve();
    const loud = await installation.connect(server, "loud");
    const quiet = await installation.connect(server, "quiet");
    const completions = new EventEmitter().setMaxListeners(0);
    await quiet.follow("PROCESS_COMPLETED", "caseKey", ({ caseKey }) =>
      completions.emit(caseKey[0]),
    );
    const seconds = scaled(20, 1);

    /** From each `publish` until its process is heard to have ended. */
    async function probe(prefix: string) {
      const length = (seconds * 1000) / PROBE_EVERY_MS;
      const probes = Array.from({ length }, async (_, index) => {
        await sleep(index * PROBE_EVERY_MS);
        const [began, payload] = [performance.now(), parcel(prefix, index)];
        const completed = once(completions, payload.no, { signal: AbortSignal.timeout(300_000) });
        await Promise.all([completed, quiet.publish("Priced", payload)]);
        return performance.now() - began;
      });
      const p99 = percentile(await Promise.all(probes), 99);
      return { p99, check: () => checkParcels(installation, prefix, length, "amount * 2") };
    }

    const rows = [];
    const peaks = [];
    for (const { callers, size } of FLOODS) {
      const [{ p99, check }, { accepted, refused }] = await Promise.all([
        probe(`QUIET${callers}`),
        pour(loud, `LOUD${callers}`, { callers, size }, seconds),
      ]);
      await untilNone(loud, "PLANNED, RUNNING, RETRY_WAIT");
      await check();
      await checkParcels(installation, `LOUD${callers}`, accepted, "amount * 2");
      ok(accepted > 0, "The flood got nothing done");
      peaks.push(memoryMb(server.pid, "peak"));
      const flooded = `${callers} batches of ${size} in flight`;
      rows.push(
        against(`${flooded}: the other's p99 ms`, p99, { atMost: 1000 }),
        against(`${flooded}: messages accepted`, accepted),
        against(`${flooded}: refused as UNAVAILABLE`, refused),
        against(`${flooded}: peak MB`, peaks.at(-1)),
      );
    }
    const [{ repeated }] = await installation.sql(`
      select count(*)::int as repeated from waybill.tasks
      where json_array_length(detail -> 'executions') > 1`);
    return [
      ...rows,
      against("tasks that timed out and ran again", repeated),
      against("peak MB with 200 batches, × that with 50", peaks[1] / peaks[0], { atMost: 1.2 }),
    ];
  });
}
