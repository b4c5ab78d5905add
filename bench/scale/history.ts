import { ok } from "node:assert";
import type { Client } from "../installation/client.js";
import { withInstallation } from "../installation/install.js";
import { checkParcels, publishAll } from "../installation/parcels.js";
import { against } from "../installation/targets.js";
import { median } from "../report.mjs";
import type { Scaled } from "./run.js";

/** A scan is dispatched, fires a rule and changes a fact. */
const EVENTS_PER_MESSAGE = 3;
const WITH_CACHE = 200;
const WITHOUT_CACHE = 100;

/** The median time of one more message to each case. They take turns. */
async function timeMessages(client: Client, cases: string[], rounds: number) {
  const times = cases.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, name] of cases.entries()) {
      const began = performance.now();
      await client.publish("Scanned", { no: `${name}-0`, amount: 1 }, `${round} of ${rounds}`);
      times[index].push(performance.now() - began);
    }
  }
  return times.map(median);
}

/** A case with 100,000 past events, and one with as many messages on offer, against a new one. */
export function history(scaled: Scaled) {
  return withInstallation(async (installation) => {
    const client = await installation.connect(await installation.serve());
    // It has room for one case, so each message finds its own gone.
    const forgetful = await installation.serve("api", { WAYBILL_LIMIT_CACHE_BYTES: "1" });
    const size = scaled(100_000);
    const pasts = [
      { name: "NEW", message: "Scanned", count: 0 },
      { name: "OLD", message: "Scanned", count: Math.ceil(size / EVENTS_PER_MESSAGE) },
      { name: "KEPT", message: "Noted", count: size },
    ];
    for (const { name, message, count } of pasts) {
      const no = `${name}-0`;
      await client.publish("Tracked", { no });
      await publishAll(client, count, () => ({ message, payload: { no, amount: 1 } }));
    }
    const [{ events }] = await installation.sql(`
      select count(*) as events from waybill.events
      where case_id = (select id from waybill.cases where key = '["OLD-0"]')`);
    ok(events >= size, `The old case has only ${events} events`);

    const names = pasts.map(({ name }) => name);
    const cached = await timeMessages(client, names, WITH_CACHE);
    const loaded = await timeMessages(await installation.connect(forgetful), names, WITHOUT_CACHE);
    for (const { name, count } of pasts) {
      await checkParcels(installation, name, 1, String(count + WITH_CACHE + WITHOUT_CACHE));
    }
    return Object.entries({ cached, loaded }).flatMap(([how, [fresh, old, kept]]) => [
      against(`${how}: ms for a message to a new case`, fresh),
      against(`${how}: with ${size} past events, × that`, old / fresh, { atMost: 1.2 }),
      against(`${how}: with ${size} messages on offer, × that`, kept / fresh, { atMost: 1.2 }),
    ]);
  });
}
