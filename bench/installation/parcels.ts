import { strictEqual } from "node:assert";
import { setTimeout as sleep } from "node:timers/promises";
import { closedLoop } from "../workflows/workloads.mjs";
import type { Client } from "./client.js";
import type { Installation } from "./install.js";

const BATCH = 500;
const BATCHES_IN_FLIGHT = 4;
const LONGEST_WAIT_MS = 600_000;

/** The payload of the parcel `P-7` is `{ no: "P-7", amount: 7 }`. */
export const parcel = (prefix: string, amount: number) => ({ no: `${prefix}-${amount}`, amount });

/** Publishes `inputOf(0)`, `inputOf(1)`… as fast as they are taken. */
export function publishAll(client: Client, count: number, inputOf: (index: number) => object) {
  return closedLoop(BATCHES_IN_FLIGHT, { count: Math.ceil(count / BATCH) }, (batch) => {
    const length = Math.min(BATCH, count - batch * BATCH);
    return client.publishMany(Array.from({ length }, (_, index) => inputOf(batch * BATCH + index)));
  });
}

/** Waits until no task is in this state. */
export async function untilNone(client: Client, state: string) {
  const query = `{ tasks(states: [${state}], first: 1) { nodes { id } } }`;
  const deadline = performance.now() + LONGEST_WAIT_MS;
  while ((await client.get(query)).tasks.nodes.length > 0) {
    if (performance.now() > deadline) throw new Error(`Tasks are still ${state}`);
    await sleep(50);
  }
}

/** There must be just so many parcels with the prefix, each with `total`, SQL on its `amount`. */
export async function checkParcels(
  { sql }: Installation,
  prefix: string,
  count: number,
  total: string,
) {
  const [{ found, correct }] = await sql(`
    select count(*)::int as found,
      count(*) filter (where (facts ->> 'total')::bigint = ${total})::int as correct
    from waybill.cases, cast(split_part(facts ->> 'no', '-', 2) as bigint) amount
    where key like '["${prefix}-%'`);
  strictEqual(found, count, `${found} parcels ${prefix} are stored, and not ${count}`);
  strictEqual(correct, count, `${count - correct} parcels ${prefix} have a wrong total`);
}
