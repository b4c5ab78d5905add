import type pg from "pg";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { FEED_HEAD } from "../feed/sequence.js";
import { inTransaction, LIFT_TIMEOUTS } from "../transaction.js";
import { entriesOf, ENTRY_COLUMNS } from "./entries.js";
import { restAfter } from "../rest-after.js";
import { isWritePathBusy } from "./write-load.js";

const EVENTS_AT_ONCE = 4000;
/** While the write path is busy, all processes together write entries for this share of the time. */
const BUSY_SHARE = 0.03;

const WAIT = `
  select greatest(extract(epoch from r.rests_until - clock_timestamp()) * 1000, 0)::float8 as ms
  from waybill.report_head r, ${FEED_HEAD} f where r.position < f.position`;

const NEXT_ROUND = `
  select r.position as after, f.position as head, coalesce((
    select position from (
      select * from waybill.commits where position > r.position order by position
    ) commit, lateral (select from waybill.events where commit_id = commit.id offset 0) e
    order by position offset ${EVENTS_AT_ONCE} limit 1
  ), f.position) as last
  from waybill.report_head r, ${FEED_HEAD} f for update of r skip locked`;

const WRITE = `
  insert into waybill.report_entries (${ENTRY_COLUMNS})
  select * from (${entriesOf("select id from waybill.commits where position > $1 and position <= $2")}) entries
  on conflict do nothing`;

/** One bounded round. If more is waiting, gives the milliseconds until it may be written. */
export async function catchUpEntries(pool: pg.Pool): Promise<number | undefined> {
  const wait = (await pool.query<{ ms: number }>(WAIT)).rows[0];
  if (wait?.ms !== 0) return wait?.ms;
  return inTransaction(pool, async (client) => {
    const began = performance.now();
    // A round that a crash loses is lost with its position, and is done again.
    await client.query(`${LIFT_TIMEOUTS}; set local synchronous_commit = off; set local jit = off;
      set local enable_seqscan = off; set local max_parallel_workers_per_gather = 0`);
    const { rows } = await client.query<{ after: number; head: number; last: number }>(NEXT_ROUND);
    if (!rows[0]) return undefined;
    const { after, head, last } = rows[0];
    await client.query(WRITE, [after, last]);
    const isBusy = await isWritePathBusy(client);
    const restMs = isBusy ? restAfter(performance.now() - began, BUSY_SHARE) : 0;
    await client.query(
      `update waybill.report_head
       set position = greatest(position, $1), rests_until = clock_timestamp() + $2 * interval '1 ms'`,
      [last, restMs],
    );
    return last < head ? restMs : undefined;
  });
}

/** In the transaction that deletes the cases. The lock waits for a round that has read them. */
export async function deleteEntries(client: Queryable, tenant: string, caseIds: readonly Id[]) {
  await client.query("select from waybill.report_head for update");
  await client.query(
    "delete from waybill.report_entries where tenant = $1 and case_id = any($2::bigint[])",
    [tenant, caseIds],
  );
}
