import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { type InboxEntry, ENTRY_COLUMNS } from "./entries.js";

/** What became of one photo, or null while it is still to be fetched. */
export type PhotoResult = { readonly evidence: string } | { readonly lost: string } | null;

export interface Download<Item> extends InboxEntry<Item> {
  readonly postId: Id;
  /** From 1. It is also the lease: a worker whose entry has been taken over writes nothing. */
  readonly tries: number;
  /** Since the first try. */
  readonly triedMs: number;
  readonly results: readonly PhotoResult[];
}

export interface LeaseRequest {
  readonly most: number;
  /** Counting those that are leased already, so that one slow thread cannot take every slot. */
  readonly perThread: number;
  readonly leaseMs: number;
  /** No download is put off for longer. A later time comes from a clock that jumped. */
  readonly longestWaitMs: number;
}

const IS_DUE = "due_at not between now() and clock_timestamp() + $4 * interval '1 ms'";

export async function leaseDownloads<Item>(
  pool: Queryable,
  { most, perThread, leaseMs, longestWaitMs }: LeaseRequest,
): Promise<Download<Item>[]> {
  const { rows } = await pool.query<Download<Item>>(
    `with ranked as (
       select position, row_number() over (
         partition by tenant, channel, thread order by ${IS_DUE}, position
       ) as rank
       from waybill.inbox where post_id is not null and (leased or ${IS_DUE})
     ), chosen as (
       select position as taken from waybill.inbox join ranked using (position)
       where rank <= $2 and ${IS_DUE} order by rank, position limit $1
       for update of inbox skip locked
     )
     update waybill.inbox
     set leased = true, tries = tries + 1, due_at = now() + $3 * interval '1 ms',
       first_tried_at = coalesce(first_tried_at, now())
     from chosen where position = taken
     returning ${ENTRY_COLUMNS}, post_id as "postId", tries, results,
       (extract(epoch from now() - first_tried_at) * 1000)::bigint as "triedMs"`,
    [most, perThread, leaseMs, longestWaitMs],
  );
  return rows;
}

type Lease = Pick<Download<unknown>, "position" | "tries">;

export async function renewLeases(pool: Queryable, leases: readonly Lease[], leaseMs: number) {
  await pool.query(
    `update waybill.inbox set due_at = now() + $3 * interval '1 ms'
     where leased and (position, tries) in (select * from unnest($1::bigint[], $2::integer[]))`,
    [leases.map((it) => it.position), leases.map((it) => it.tries), leaseMs],
  );
}

/** Keeps what has been fetched, and leaves the rest for a later try. */
export async function releaseDownload(
  pool: Queryable,
  { position, tries }: Lease,
  results: readonly PhotoResult[],
  delayMs: number,
): Promise<void> {
  await pool.query(
    `update waybill.inbox set leased = false, results = $3, due_at = now() + $4 * interval '1 ms'
     where position = $1 and tries = $2`,
    [position, tries, JSON.stringify(results), delayMs],
  );
}
