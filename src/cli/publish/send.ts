import { setTimeout as sleep } from "node:timers/promises";
import { type ApiClient, RequestFailure } from "../api-client.js";
import type { PublishResult, Sendable } from "./entry.js";

const publishing = (fields: string) => `mutation ($inputs: [PublishInput!]!) {
  publishMany(inputs: $inputs) { dispatch { ${fields} } duplicate errorCode error }
}`;

/** How far the server's clock may be behind this one. */
const CLOCK_SLACK_MS = 2000;

/** How long each passing fault is waited out. Every message has an id, so a repeat is harmless. */
const LONGEST_WAIT_MS = new Map([
  ["UNAVAILABLE", 60_000],
  ["UNREACHABLE", 3000],
]);
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** The codes for which one entry, or the batch's size, can get a whole request refused. */
const FAULTS_OF_CONTENT = ["BAD_USER_INPUT", "LIMIT_EXCEEDED"];

/** Gives each entry its `result`. If it throws, those that were answered have theirs. */
export async function send(api: ApiClient, entries: Sendable[]): Promise<void> {
  try {
    await sendPatiently(api, entries);
  } catch (error) {
    if (!(error instanceof RequestFailure && FAULTS_OF_CONTENT.includes(error.code))) throw error;
    const open = entries.filter((entry) => !entry.result);
    if (open.length === 1 && open[0]) {
      open[0].result = { errorCode: error.code, error: error.message };
      return;
    }
    const half = Math.ceil(open.length / 2);
    await send(api, open.slice(0, half));
    await send(api, open.slice(half));
  }
}

async function sendPatiently(api: ApiClient, entries: Sendable[]): Promise<void> {
  let waitedMs = 0;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const open = entries.filter((entry) => !entry.result);
    try {
      return await sendOnce(api, open, pauseMs > FIRST_PAUSE_MS);
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      if (error.retryAfterMs === undefined) {
        waitedMs += pauseMs;
        if (waitedMs > (LONGEST_WAIT_MS.get(error.code) ?? 0)) throw error;
      }
      await sleep(error.retryAfterMs ?? pauseMs);
    }
  }
}

async function sendOnce(api: ApiClient, entries: Sendable[], isRetry: boolean): Promise<void> {
  if (entries.length === 0) return;
  const variables = `{"inputs":[${entries.map(({ json }) => json).join(",")}]}`;
  const query = publishing(isRetry ? "kind at" : "kind");
  const { publishMany } = await api<{ publishMany: PublishResult[] }>(query, variables);
  for (const [index, entry] of entries.entries()) {
    const result = publishMany[index];
    if (!result || result.errorCode === "UNAVAILABLE") continue;
    const at = result.dispatch?.at;
    if (at) result.cameInThisRun = Date.parse(at) > performance.timeOrigin - CLOCK_SLACK_MS;
    entry.result = result;
  }
  const unavailable = publishMany.find(({ errorCode }) => errorCode === "UNAVAILABLE");
  if (unavailable) throw new RequestFailure("UNAVAILABLE", String(unavailable.error));
}
