import { strictEqual } from "node:assert";
import type { Client } from "../installation/client.js";
import type { Installation } from "../installation/install.js";
import { APPROVE, CLAIM, COMPLETE } from "../installation/operations.js";
import { checkParcels, parcel, publishAll } from "../installation/parcels.js";
import { closedLoop } from "../workflows/workloads.mjs";

const IN_FLIGHT = 100;
const TYPED = "/graphql/typed";
/** How many tasks `CLAIM` takes. */
const CLAIMED_AT_ONCE = 50;

export interface Batch {
  installation: Installation;
  client: Client;
  prefix: string;
  count: number;
}

/** Each sets up `count` parcels, and gives the work to time. Their totals are checked after it. */
type Call = (batch: Batch) => Promise<() => Promise<{ latencies: number[] }>>;

const begin = ({ client, prefix, count }: Batch, message: string) =>
  publishAll(client, count, (index) => ({ message, payload: parcel(prefix, index) }));

const park = ({ client, prefix, count }: Batch) =>
  publishAll(client, count, (index) => ({
    message: "Parked",
    payload: { no: parcel(prefix, index).no },
  }));

const oneByOne = (count: number, call: (index: number) => Promise<unknown>) => () =>
  closedLoop(IN_FLIGHT, { count }, call);

export const CALLS: Record<string, Call> = {
  async publish(batch) {
    const { client, prefix, count } = batch;
    await park(batch);
    return oneByOne(count, (index) => client.publish("Collected", parcel(prefix, index), "m1"));
  },

  async publishMany(batch) {
    const { client, prefix, count } = batch;
    await park(batch);
    return () =>
      publishAll(client, count, (index) => ({
        message: "Collected",
        payload: parcel(prefix, index),
        id: "m1",
      }));
  },

  async "claim and complete"(batch) {
    const { client, count } = batch;
    await begin(batch, "Packed");
    const complete = ({ leaseToken, input }) =>
      client.get(COMPLETE, { token: leaseToken, result: input.amount });
    const claims = Math.ceil(count / CLAIMED_AT_ONCE);
    return () =>
      closedLoop(IN_FLIGHT / CLAIMED_AT_ONCE, { count: claims }, async () => {
        await Promise.all((await client.get(CLAIM)).claimTasks.map(complete));
      });
  },

  async "decide a review"(batch) {
    const { client, count } = batch;
    await begin(batch, "Doubted");
    const query = `query ($after: String) {
      reviews(first: 500, after: $after) { nodes { id version } pageInfo { endCursor } }
    }`;
    const open = [];
    for (let page = 0, after = null; page < count / 500; page++) {
      const { reviews } = await client.get(query, { after });
      open.push(...reviews.nodes);
      after = reviews.pageInfo.endCursor;
    }
    return oneByOne(count, (index) => client.get(APPROVE, open[index]));
  },

  async "typed publish"(batch) {
    const { client, prefix, count } = batch;
    await park(batch);
    const query = `mutation ($input: CollectedInput!) {
      publishCollected(id: "m1", input: $input) { duplicate }
    }`;
    return oneByOne(count, (index) => client.get(query, { input: parcel(prefix, index) }, TYPED));
  },

  async "typed read"(batch) {
    const { client, prefix, count } = batch;
    await (
      await CALLS.publishMany(batch)
    )();
    const query = `query ($no: String!) { parcel(no: $no) { total } }`;
    return oneByOne(count, async (index) => {
      const found = await client.get(query, { no: parcel(prefix, index).no }, TYPED);
      strictEqual(found.parcel.total, index);
    });
  },
};

export async function timeCall(call: Call, batch: Batch) {
  const { installation, prefix, count } = batch;
  const work = await call(batch);
  let latencies: number[];
  const cost = await installation.time(async () => ({ latencies } = await work()));
  await checkParcels(installation, prefix, count, "amount");
  return { ...cost, latencies };
}
