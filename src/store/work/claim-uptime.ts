import type { Uptime } from "../../kernel/outcome.js";
import type { Time } from "../../kernel/rows.js";
import type { Database } from "../database.js";

/** How often each process that has been asked for tasks says that it still answers. */
export const UPTIME_BEAT_MS = 500;
/** A longer gap between beats is an outage, and begins a new uptime. */
const GAP_MS = 3 * UPTIME_BEAT_MS;
/** How far the uptime that another process has read may lag behind the truth. */
const LAG_MS = 2500;

export async function extendClaimUptime(database: Database, now: Time): Promise<void> {
  const text = `
    insert into waybill.claim_uptime as u (since, until) values ($1, $1)
    on conflict (single) do update
    set until = $1, since = case when abs($1 - u.until) > ${GAP_MS} then $1 else u.since end`;
  await database.run({ name: "waybill_extend_uptime", text }, [now]);
}

export async function readClaimUptime(database: Database): Promise<Uptime> {
  const text = `select since, until + ${LAG_MS} as until from waybill.claim_uptime`;
  const [uptime] = await database.run<Uptime>({ name: "waybill_uptime", text }, []);
  return uptime ?? { since: 0, until: 0 };
}
