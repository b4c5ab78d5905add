import type { CaseAddress, Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { caseWithId } from "../look-up.js";

export interface AcceptedDelivery {
  readonly tenant: string;
  readonly address: CaseAddress;
  readonly id: Id;
}

export async function readAccepted(client: Queryable, most: number): Promise<AcceptedDelivery[]> {
  const { rows } = await client.query<AcceptedDelivery>(
    `select d.tenant, d.id, json_build_object('type', c.type, 'key', c.key::json) as address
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
