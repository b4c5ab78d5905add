import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "../installation/client.js";
import type { Installation } from "../installation/install.js";

const CLAIM = `mutation ($skill: String!, $limit: Int, $wait: Int) {
  claimTasks(skills: [$skill], limit: $limit, waitSeconds: $wait, leaseSeconds: 600) { taskId }
}`;

let made = 0;

/** Begins so many cases. `fieldsOf` gives each one's message, apart from its key. */
export async function call(client: Client, cases: number, fieldsOf: (index: number) => object) {
  for (let from = 0; from < cases; from += 100) {
    const inputs = Array.from({ length: Math.min(100, cases - from) }, (_, index) => ({
      message: "Call",
      payload: { id: `${++made}`, ...fieldsOf(from + index) },
    }));
    await client.publishMany(inputs);
  }
}

export async function claim(client: Client, skill: string, limit = 1, wait = 0) {
  return (await client.get(CLAIM, { skill, limit, wait })).claimTasks as { taskId: string }[];
}

export async function untilAllEnded({ sql }: Installation): Promise<void> {
  while ((await sql("select from waybill.processes where live limit 1")).length > 0)
    await sleep(20);
}
