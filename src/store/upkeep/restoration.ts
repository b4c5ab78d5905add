import type { CaseAddress, Id, Time } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { caseWithId } from "../look-up.js";

export interface FoundCase {
  readonly tenant: string;
  readonly address: CaseAddress;
}

/** `id` is the delivery's. */
export type AcceptedDelivery = FoundCase & { readonly id: Id };
export type WakingCase = FoundCase & { readonly caseId: Id };

const ADDRESS = "json_build_object('type', c.type, 'key', c.key::json) as address";

/** A page of the cases that are to wake by a time. */
export async function readWaking(
  client: Queryable,
  by: Time,
  after: WakingCase | undefined,
  most: number,
): Promise<WakingCase[]> {
  const { rows } = await client.query<WakingCase>(
    `select tenant, id as "caseId", ${ADDRESS} from waybill.cases c
     where wake_at <= $1 and (tenant, id) > ($2, $3) order by tenant, id limit $4`,
    [by, after?.tenant ?? "", after?.caseId ?? 0, most],
  );
  return rows;
}

/** Cases whose rules have published a message that has yet to reach its own case. */
export async function readRelaying(client: Queryable, most: number): Promise<FoundCase[]> {
  const { rows } = await client.query<FoundCase>(
    `select f.tenant, ${ADDRESS}
     from (
       select distinct tenant, case_id from waybill.frames
       where live and body::json ->> 'kind' = 'relay' limit $1
     ) f, lateral (${caseWithId("type, key", "f.tenant", "f.case_id")}) c`,
    [most],
  );
  return rows;
}

export async function readAccepted(client: Queryable, most: number): Promise<AcceptedDelivery[]> {
  const { rows } = await client.query<AcceptedDelivery>(
    `select d.tenant, d.id, ${ADDRESS}
     from (select * from waybill.deliveries where state = 'ACCEPTED' limit $1) d,
       lateral (${caseWithId("type, key", "d.tenant", "d.case_id")}) c`,
    [most],
  );
  return rows;
}

/** Positions after the backup's will be given out again, so every cursor must be refused. */
export async function renewEpoch(client: Queryable): Promise<void> {
  await client.query("update waybill.feed_head set epoch = default");
}

/** A dump holds no statistics, and PostgreSQL would take a while to gather them by itself. */
export async function analyseTables(client: Queryable): Promise<void> {
  const { rows } = await client.query<{ names: string }>(
    `select string_agg(format('%I.%I', schemaname, tablename), ', ') as names
     from pg_tables where schemaname = 'waybill'`,
  );
  await client.query(`analyze ${rows[0]!.names}`);
}
