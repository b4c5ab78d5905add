import type { Id } from "../kernel/rows.js";
import type { Fields } from "../values/value.js";
import type { Queryable } from "./database.js";

export interface StoredMessage {
  readonly id: Id;
  /** Null for a post. */
  readonly message: string | null;
  readonly payload: Fields;
}

/** A case's last `count` messages, oldest first. The `+ 0` keeps the planner off the tenant's list. */
export async function readMessages(
  pool: Queryable,
  tenant: string,
  caseId: Id,
  count: number,
): Promise<StoredMessage[]> {
  const { rows } = await pool.query<StoredMessage>(
    `select id, message, payload from waybill.dispatches
     where tenant = $1 and case_id = $2 order by id + 0 desc limit $3`,
    [tenant, caseId, count],
  );
  return rows.reverse();
}
