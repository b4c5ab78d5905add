import type { Time } from "../../kernel/rows.js";
import type { Database } from "../database.js";
import { isPaused } from "../work/pauses.js";

/*
 * A destination has a row while it has commands to send or a pause to keep, and one worker at a
 * time holds it. `due_at` is cleared when it is claimed, so one that is set while it is held tells
 * of a command that the holder may have missed. Whatever waits for these rows locks them in order
 * of id, and the rest skips those that are locked, so there is no deadlock.
 */

/** What a destination remembers from one turn to the next. */
export interface DestinationMemory {
  unknownsInARow?: number;
  pausedUntil?: Time;
  /** When it will have its whole burst again. */
  refilledAt?: Time;
  /** The position of the last command that has been told that it cannot be sent. */
  stalledUpTo?: number;
}

export interface Destination {
  readonly id: string;
  readonly tenant: string;
  readonly channel: string;
  readonly memory: DestinationMemory;
}

/** Whether no worker has anything to send, or to ask a provider about. */
export async function isOutboxEmpty(database: Database, now: Time): Promise<boolean> {
  const text = `
    select from waybill.arrivals
    union all select from waybill.destinations
    union all select from waybill.deliveries
      where state = 'UNKNOWN' and (detail ->> 'askAt')::bigint <= $1
    limit 1`;
  return (await database.run({ name: "waybill_outbox_empty", text }, [now])).length === 0;
}

/** Makes due the destinations that commits have written to. */
export async function absorbArrivals(database: Database, now: Time): Promise<void> {
  const text = `
    with arrived as (
      delete from waybill.arrivals
      where ctid = any (array(select ctid from waybill.arrivals limit 50000 for update skip locked))
      returning *
    )
    insert into waybill.destinations as d (id, tenant, channel, due_at)
    select distinct on (destination) destination, tenant, channel, $1::bigint
    from arrived order by destination
    on conflict (id) do update set due_at = $1 where d.due_at isnull or d.due_at > $1`;
  await database.run({ name: "waybill_arrivals", text }, [now]);
}

/**
 * Up to `most` for each channel, less those that are `busy` under "tenant channel". Each channel is
 * visited by one step along the index, so a backlog in one costs the others nothing.
 */
export function claimDestinations(
  database: Database,
  claim: { holder: string; now: Time; most: number; busy: Record<string, number> },
): Promise<Destination[]> {
  const text = `
    with recursive channels as (
      (select tenant, channel from waybill.destinations order by tenant, channel limit 1)
      union all
      select next.* from channels c, lateral (
        select tenant, channel from waybill.destinations
        where (tenant, channel) > (c.tenant, c.channel) order by tenant, channel limit 1
      ) next
    )
    update waybill.destinations set holder = $1, due_at = null
    where id = any (array(
      select due.id from channels c, lateral (
        select id from waybill.destinations
        where tenant = c.tenant and channel = c.channel and due_at <= $2 and holder isnull
        order by due_at
        limit $3 - coalesce(($4::jsonb ->> (c.tenant || ' ' || c.channel))::integer, 0)
        for update skip locked
      ) due
      where not ${isPaused("c.tenant", "CHANNEL", "c.channel")}
    ))
    returning id, tenant, channel, memory`;
  const { holder, now, most, busy } = claim;
  return database.run({ name: "waybill_claim_destinations", text }, [holder, now, most, busy]);
}

export interface ReturnedDestination {
  readonly id: string;
  readonly holder: string;
  /** Null if there is nothing more to do. */
  readonly dueAt: Time | null;
  readonly memory: DestinationMemory;
}

/**
 * The table is often empty when it is analysed, and a join would then be planned as a scan. A
 * lateral with a limit, and an upsert, can only go by the primary key.
 */
export async function returnDestinations(
  database: Database,
  returned: readonly ReturnedDestination[],
) {
  const text = `
    with held as materialized (
      select r.id, d.tenant, d.channel, least(d.due_at, r."dueAt") as due_at, r.memory
      from json_to_recordset($1) r (id text, holder text, "dueAt" bigint, memory json), lateral (
        select * from waybill.destinations where id = r.id limit 1 for update
      ) d
      where d.holder = r.holder
    ),
    emptied as (
      delete from waybill.destinations
      where id = any (array(select id from held where due_at isnull))
    )
    insert into waybill.destinations (id, tenant, channel, due_at, memory)
    select * from held where due_at notnull
    on conflict (id) do update set holder = null, due_at = excluded.due_at, memory = excluded.memory`;
  const inOrder = returned.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  await database.run({ name: "waybill_return_destinations", text }, [JSON.stringify(inOrder)]);
}

/** Frees those of workers that are gone, and those that `holder` has lost track of. */
export async function freeDestinations(
  database: Database,
  { holder, held, now }: { holder: string; held: readonly string[]; now: Time },
): Promise<void> {
  const text = `
    update waybill.destinations set holder = null, due_at = $3
    where id = any (array(
      select id from waybill.destinations d
      where holder notnull and case
        when holder = $1 then id <> all ($2)
        else not exists (select from waybill.workers where id = d.holder)
      end
      for update skip locked
    ))`;
  await database.run({ name: "waybill_free_destinations", text }, [holder, held, now]);
}
