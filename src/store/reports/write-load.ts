import type { Queryable } from "../database.js";

/** Below this, the database has time to spare. */
const BUSY_EVENTS_A_SECOND = 500;
const WINDOW_SECONDS = 2;

/** It goes by the events, so it counts the work of every process and tenant. */
export async function isWritePathBusy(client: Queryable): Promise<boolean> {
  const { rows } = await client.query<{ isBusy: boolean }>(`
    select at > (extract(epoch from clock_timestamp()) - ${WINDOW_SECONDS}) * 1000 as "isBusy"
    from waybill.events order by commit_id desc, n desc
    offset ${BUSY_EVENTS_A_SECOND * WINDOW_SECONDS} limit 1`);
  return rows[0]?.isBusy ?? false;
}
