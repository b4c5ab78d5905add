import { ok } from "node:assert";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../installation/client.js";
import { type Installation, withInstallation } from "../installation/install.js";
import { checkParcels, parcel, publishAll, untilNone } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { median } from "../report.mjs";
import type { Scaled } from "./run.js";

const hold = (prefix: string, index: number, dueAt: number) => ({
  message: "Held",
  payload: { no: parcel(prefix, index).no, until: new Date(dueAt).toISOString() },
});

async function fireBurst(installation: Installation, client: Client, count: number) {
  // A pilot shows how far off the second must be for all to be set before it comes.
  const pilots = Math.min(count, 5000);
  const pilot = await publishAll(client, pilots, (index) => hold("PILOT", index, 0));
  const dueAt = Date.now() + Math.ceil(1000 + (1500 * pilot.seconds * count) / pilots);
  await publishAll(client, count, (index) => hold("BURST", index, dueAt + (index % 1000)));
  ok(Date.now() < dueAt, "The timers fell due before all were set: the machine is too busy");
  await sleep(dueAt - Date.now());
  const cost = await installation.time(() => untilNone(client, "WAITING_INPUT"));

  await checkParcels(installation, "BURST", count, "1");
  const early = await installation.sql(`
    select from waybill.cases c join waybill.processes p on (p.tenant, p.case_id) = (c.tenant, c.id)
    where key like '["BURST-%' and ended_at < ${dueAt} + split_part(facts ->> 'no', '-', 2)::int % 1000`);
  ok(early.length === 0, `${early.length} timers fired early`);
  return cost;
}

/** From each timer's time until a subscriber hears that its process has ended. */
async function fireAlone(installation: Installation, client: Client, count: number) {
  const completions = new EventEmitter();
  await client.follow("PROCESS_COMPLETED", "caseKey", ({ caseKey }) =>
    completions.emit(caseKey[0]),
  );
  const lateMs = [];
  for (let index = 0; index < count; index++) {
    const dueAt = Date.now() + 300 + index * 71;
    const input = hold("LONE", index, dueAt);
    const completed = once(completions, input.payload.no, { signal: AbortSignal.timeout(60_000) });
    await client.publishMany([input]);
    await completed;
    lateMs.push(Date.now() - dueAt);
  }
  await checkParcels(installation, "LONE", count, "1");
  ok(Math.min(...lateMs) >= 0, "A timer fired early");
  return lateMs;
}

/** 100,000 timers that are due in the same second, and then one at a time. */
export function timers(scaled: Scaled) {
  return withInstallation(async (installation) => {
    await installation.serve("worker");
    const client = await installation.connect(await installation.serve("api"));
    const count = scaled(100_000);
    const { seconds, cpuMs } = await fireBurst(installation, client, count);
    const lateMs = await fireAlone(installation, client, scaled(20, 5));
    return [
      against(`seconds until ${count} have fired`, seconds, { atMost: 30 }),
      against("CPU µs for each", (cpuMs * 1000) / count),
      against("ms late, a lone timer's median", median(lateMs), { atMost: 100 }),
      against(`ms late, the worst of ${lateMs.length}`, Math.max(...lateMs), { atMost: 100 }),
    ];
  });
}
