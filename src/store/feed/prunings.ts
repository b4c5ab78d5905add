import type { Queryable } from "../database.js";
import type { FeedLocation } from "./event-rows.js";

/** The place of the last of a tenant's events to have been pruned. Some before it may remain. */
export interface Pruning extends FeedLocation {
  /** Counts the transactions that have pruned any. */
  readonly round: number;
}

export async function readPruning(client: Queryable, tenant: string): Promise<Pruning | undefined> {
  const { rows } = await client.query<Pruning>(
    `select round, position, n as "offset" from waybill.prunings where tenant = $1`,
    [tenant],
  );
  return rows[0];
}
