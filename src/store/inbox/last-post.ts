import { ROUTER_CASE } from "../../kernel/messages/address.js";
import type { Queryable } from "../database.js";

export interface LastPost {
  /** As its connector gave it. */
  readonly id: string;
  readonly subject: string;
}

export async function readLastPost(
  pool: Queryable,
  tenant: string,
  channel: string,
  thread: string,
): Promise<LastPost | undefined> {
  const { rows } = await pool.query<LastPost>(
    `select d.message_id as id, coalesce(d.payload ->> 'subject', '') as subject
     from waybill.cases c join waybill.dispatches d on d.case_id = c.id
     where c.tenant = $1 and c.type = $2 and c.key = $3 and d.message is null
     order by d.id desc limit 1`,
    [tenant, ROUTER_CASE, JSON.stringify([channel, thread])],
  );
  return rows[0];
}
