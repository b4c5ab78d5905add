import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";

/** A webhook that has been acknowledged, and has not wholly reached its case yet. */
export interface InboxEntry<Item> {
  readonly position: number;
  readonly tenant: string;
  readonly channel: string;
  readonly thread: string;
  readonly bindingVersion: number;
  readonly item: Item;
  /** Set if it was in a restored backup: how long the lost database had it. */
  readonly repeatRiskMs?: number | null;
}

export const ENTRY_COLUMNS = `position, tenant, channel, thread, item,
  binding_version as "bindingVersion", repeat_risk_ms as "repeatRiskMs"`;

/**
 * Adds all or none, in order. Passes over one while an entry with its `key` is there. Later, its
 * case knows the repeat.
 */
export async function addEntries(
  pool: Queryable,
  {
    tenant,
    channel,
    bindingVersion,
  }: Pick<InboxEntry<unknown>, "tenant" | "channel" | "bindingVersion">,
  entries: readonly { readonly key: string; readonly thread: string; readonly item: unknown }[],
): Promise<void> {
  await pool.query(
    `insert into waybill.inbox (tenant, channel, binding_version, key, thread, item)
     select $1, $2, $3, key, thread, item
     from unnest($4::text[], $5::text[], $6::json[]) with ordinality as given (key, thread, item, rank)
     order by rank on conflict do nothing`,
    [
      tenant,
      channel,
      bindingVersion,
      entries.map(({ key }) => key),
      entries.map(({ thread }) => thread),
      entries.map(({ item }) => JSON.stringify(item)),
    ],
  );
}

/**
 * Those that their cases have not heard of: the oldest few of each thread, in order, so that a long
 * thread does not keep the others waiting. Nothing passes an entry that is postponed. None is
 * postponed for long, so a time far ahead comes from a clock that jumped.
 */
export async function readNewEntries<Item>(pool: Queryable): Promise<InboxEntry<Item>[]> {
  const { rows } = await pool.query<InboxEntry<Item>>(
    `select ${ENTRY_COLUMNS} from (
       select *, row_number() over thread as rank, max(due_at) over thread as ready_at
       from waybill.inbox where post_id is null
       window thread as (partition by tenant, channel, thread order by position)
     ) ranked
     where rank <= 8 and ready_at not between now() and now() + interval '1 minute'
     order by rank, position limit 128`,
  );
  return rows;
}

/** The entry stays for the sake of its photos, which any worker may now fetch. */
export async function markPosted(pool: Queryable, position: number, postId: Id): Promise<void> {
  await pool.query(
    "update waybill.inbox set post_id = $2, due_at = now() where position = $1 and post_id is null",
    [position, postId],
  );
}

/** Keeps a new entry waiting, and with it the rest of its thread. */
export async function postponeEntry(pool: Queryable, position: number, ms: number): Promise<void> {
  await pool.query(
    `update waybill.inbox set due_at = now() + $2 * interval '1 ms'
     where position = $1 and post_id is null`,
    [position, ms],
  );
}

export async function removeEntry(pool: Queryable, position: number): Promise<void> {
  await pool.query("delete from waybill.inbox where position = $1", [position]);
}
