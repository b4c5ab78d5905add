import type { Database } from "../database.js";
import { lockSkill } from "../locks.js";
import { inTransaction } from "../transaction.js";

/*
 * A skill's `concurrency` is that many slots. A local attempt uses one that its worker has reserved.
 * An external attempt outlives the process that leased it, so its own row is its slot. A worker that
 * has been taken for dead keeps its slots until its attempts have been ended as lost.
 */

export interface SlotHolder {
  readonly tenant: string;
  readonly skill: string;
  /** A worker's id, or a name for one claim. */
  readonly holder: string;
}

export interface SlotRequest extends SlotHolder {
  readonly concurrency: number;
  readonly wanted: number;
  /** It keeps so many in any case, since it may be using them. */
  readonly kept?: number;
  /** For a holder that is no worker. */
  readonly expiresInMs?: number;
}

const RUNNING =
  "select count(*) from waybill.tasks where tenant = $1 and skill = $2 and holds_slot";

export async function countExternalAttempts(database: Database, tenant: string, skill: string) {
  const statement = { name: "waybill_external_attempts", text: RUNNING };
  return (await database.run<{ count: number }>(statement, [tenant, skill]))[0]!.count;
}

/** Replaces the holder's reservation, and says how many slots it may use from now on. */
export function reserveSlots(database: Database, request: SlotRequest): Promise<number> {
  const text = `
    with others as materialized (
      select holder, count,
        coalesce(expires_at > now(), holder in (select id from waybill.workers) or exists (
          select from waybill.tasks
          where tenant = $1 and state = 'RUNNING' and skill = $2 and worker = holder offset 0
        )) as is_live
      from waybill.skill_slots where tenant = $1 and skill = $2 and holder <> $3
    ), lapsed as (
      delete from waybill.skill_slots
      where tenant = $1 and skill = $2 and holder in (select holder from others where not is_live)
    ), granted as (
      select greatest(0, least(
        $5::integer, $4::bigint - (${RUNNING}) - (select coalesce(sum(count), 0) from others where is_live)
      ))::integer as count
    ), written as (
      insert into waybill.skill_slots as s (tenant, skill, holder, count, expires_at)
      select $1, $2, $3, greatest(count, $6), now() + $7 * interval '1 ms' from granted
      on conflict (tenant, skill, holder) do update set count = excluded.count
      where s.count <> excluded.count
    )
    table granted`;
  const { tenant, skill, holder, concurrency, wanted, kept = 0, expiresInMs } = request;
  const values = [tenant, skill, holder, concurrency, wanted, kept, expiresInMs];
  return inTransaction(database.writePool, async (client) => {
    await lockSkill(client, tenant, skill);
    const statement = { name: "waybill_reserve_slots", text };
    return (await database.run<{ count: number }>(statement, values, client))[0]!.count;
  });
}

export async function releaseSlots(database: Database, { tenant, skill, holder }: SlotHolder) {
  const text = "delete from waybill.skill_slots where (tenant, skill, holder) = ($1, $2, $3)";
  await database.run({ name: "waybill_release_slots", text }, [tenant, skill, holder]);
}
