import type { Queryable } from "../database.js";

export interface Poll {
  readonly tenant: string;
  readonly channel: string;
  /** A worker whose poll has been taken over, or bound anew, writes nothing. */
  readonly lease: string;
  readonly cursor: unknown;
  readonly boundAt: number;
  readonly restoredAt: number | null;
  readonly failures: number;
  readonly alerted: boolean;
}

export interface PolledEntry {
  readonly key: string;
  readonly thread: string;
  readonly bindingVersion: number;
  readonly item: unknown;
  readonly repeatRiskMs: number | null;
}

const IS_HELD = "(tenant, channel, lease) = ($1, $2, $3)";

/** A binding that has never been read keeps its first time, so that mending it loses nothing. */
export async function setPolled(
  client: Queryable,
  tenant: string,
  channel: string,
  isPolled: boolean,
): Promise<void> {
  await client.query(
    isPolled
      ? `insert into waybill.polls (tenant, channel) values ($1, $2)
         on conflict (tenant, channel) do update
         set lease = null, due_at = now(), failures = 0, alerted = false,
           bound_at = case when polls.cursor is null then polls.bound_at else now() end`
      : "delete from waybill.polls where tenant = $1 and channel = $2",
    [tenant, channel],
  );
}

/** No poll is put off for more than an hour. A later time comes from a clock that jumped. */
export async function leasePolls(pool: Queryable, most: number, leaseMs: number): Promise<Poll[]> {
  const { rows } = await pool.query<Poll>(
    `update waybill.polls set lease = gen_random_uuid(), due_at = now() + $2 * interval '1 ms'
     where (tenant, channel) in (
       select tenant, channel from waybill.polls
       where due_at not between now() and now() + interval '61 minutes'
       order by due_at limit $1 for update skip locked
     )
     returning tenant, channel, lease, cursor, failures, alerted,
       (extract(epoch from bound_at) * 1000)::bigint as "boundAt",
       (extract(epoch from restored_at) * 1000)::bigint as "restoredAt"`,
    [most, leaseMs],
  );
  return rows;
}

export async function renewPolls(pool: Queryable, polls: readonly Poll[], leaseMs: number) {
  await pool.query(
    "update waybill.polls set due_at = now() + $2 * interval '1 ms' where lease = any ($1)",
    [polls.map(({ lease }) => lease), leaseMs],
  );
}

/** Moves the cursor, if one is given, and adds the entries, or does neither. Says which. */
export async function advancePoll(
  pool: Queryable,
  { tenant, channel, lease }: Poll,
  cursor: unknown,
  entries: readonly PolledEntry[],
): Promise<boolean> {
  const rows = entries.map((entry) => ({ ...entry, item: JSON.stringify(entry.item) }));
  const { rowCount } = await pool.query(
    `with held as (
       update waybill.polls set cursor = coalesce($4, cursor) where ${IS_HELD} returning 1
     ), added as (
       insert into waybill.inbox (tenant, channel, key, thread, binding_version, item, repeat_risk_ms)
       select $1, $2, key, thread, "bindingVersion", item::json, "repeatRiskMs"
       from held, json_to_recordset($5)
         as given (key text, thread text, "bindingVersion" integer, item text, "repeatRiskMs" bigint)
       on conflict do nothing
     )
     select from held`,
    [tenant, channel, lease, JSON.stringify(cursor), JSON.stringify(rows)],
  );
  return rowCount === 1;
}

export async function releasePoll(
  pool: Queryable,
  { tenant, channel, lease, failures, alerted }: Poll,
  delayMs: number,
): Promise<void> {
  await pool.query(
    `update waybill.polls
     set lease = null, failures = $4, alerted = $5, due_at = now() + $6 * interval '1 ms'
     where ${IS_HELD}`,
    [tenant, channel, lease, failures, alerted, delayMs],
  );
}
