import { setTimeout as sleep } from "node:timers/promises";
import { type ApiClient, RequestFailure } from "../api-client.js";
import type { Sendable } from "./entry.js";

export interface PublishResult {
  dispatch?: { kind: "ASSIGN" | "ATTACH" | "IGNORE"; at?: string } | null;
  duplicate?: boolean;
  /** It is a duplicate of this command's own first try, whose answer was lost. */
  cameInThisRun?: boolean;
  errorCode?: string | null;
  error?: string | null;
}

export type Results = Map<Sendable, PublishResult>;

const publishing = (fields: string) => `mutation ($inputs: [PublishInput!]!) {
  publishMany(inputs: $inputs) { dispatch { ${fields} } duplicate errorCode error }
}`;

/** How far the server's clock may be behind this one. */
const CLOCK_SLACK_MS = 2000;

/** How long each passing fault is waited out. Every message has an id, so a repeat is harmless. */
const PATIENCE_MS = new Map([
  ["UNAVAILABLE", 60_000],
  ["UNREACHABLE", 3000],
]);
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** The codes for which one entry, or the batch's size, can get a whole request refused. */
const FAULTS_OF_CONTENT = ["BAD_USER_INPUT", "LIMIT_EXCEEDED"];

/** Puts each entry's answer in `results`. If it throws, those that were answered are there. */
export async function send(api: ApiClient, entries: Sendable[], results: Results): Promise<void> {
  try {
    await sendPatiently(api, entries, results);
  } catch (error) {
    if (!(error instanceof RequestFailure && FAULTS_OF_CONTENT.includes(error.code))) throw error;
    const open = entries.filter((entry) => !results.has(entry));
    if (open.length === 1 && open[0]) {
      results.set(open[0], { errorCode: error.code, error: error.message });
      return;
    }
    const half = Math.ceil(open.length / 2);
    await send(api, open.slice(0, half), results);
    await send(api, open.slice(half), results);
  }
}

async function sendPatiently(api: ApiClient, entries: Sendable[], results: Results): Promise<void> {
  let waitedMs = 0;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const open = entries.filter((entry) => !results.has(entry));
    try {
      return await sendOnce(api, open, results, pauseMs > FIRST_PAUSE_MS);
    } catch (error) {
      if (!(error instanceof RequestFailure)) throw error;
      if (error.retryAfterMs === undefined) {
        waitedMs += pauseMs;
        if (waitedMs > (PATIENCE_MS.get(error.code) ?? 0)) throw error;
      }
      await sleep(error.retryAfterMs ?? pauseMs);
    }
  }
}

async function sendOnce(
  api: ApiClient,
  entries: Sendable[],
  results: Results,
  isRetry: boolean,
): Promise<void> {
  if (entries.length === 0) return;
  const variables = `{"inputs":[${entries.map(({ json }) => json).join(",")}]}`;
  const query = publishing(isRetry ? "kind at" : "kind");
  const { publishMany } = await api<{ publishMany: PublishResult[] }>(query, variables);
  for (const [index, entry] of entries.entries()) {
    const result = publishMany[index];
    if (!result || result.errorCode === "UNAVAILABLE") continue;
    const at = result.dispatch?.at;
    if (at) result.cameInThisRun = Date.parse(at) > performance.timeOrigin - CLOCK_SLACK_MS;
    results.set(entry, result);
  }
  const unavailable = publishMany.find(({ errorCode }) => errorCode === "UNAVAILABLE");
  if (unavailable) throw new RequestFailure("UNAVAILABLE", String(unavailable.error));
}
