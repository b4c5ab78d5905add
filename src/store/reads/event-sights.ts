import type { Queryable } from "../database.js";
import { anyOf, byOrdinal, select } from "./select.js";
import { isHandover, isInTenure, WHOLE_EVENT } from "./tenures.js";
import { heldAtEvent, holds, type EventKinds, type Viewer } from "./viewer.js";

export interface EventKey {
  readonly commitId: number;
  readonly offset: number;
}

/** How one event stands to the times in which its case was the viewer's. */
export interface EventSight {
  /**
   * The roles that the viewer holds on the case now, and held as it happened. A role has
   * false if the event tells of work that may hold data from another party's time.
   */
  readonly roles: Readonly<Record<string, boolean>>;
  /** It gave them one of those roles. */
  readonly isGain: boolean;
  /** It took a role from them, whether or not they have the case now. */
  readonly isLoss: boolean;
}

/** In the order of the keys; null for an event that has been pruned. */
export async function readEventSights(
  client: Queryable,
  { tenant, memberships }: Viewer,
  kinds: EventKinds,
  keys: readonly EventKey[],
): Promise<(EventSight | null)[]> {
  const rows = await select<EventSight & { ordinal: number }>(client, (bind) => {
    const roles = memberships.map(
      (it) => `case when ${heldAtEvent(it, bind, kinds)}
        then jsonb_build_object(${bind(it.role)}::text, ${isInTenure(it, bind, WHOLE_EVENT)}) else '{}' end`,
    );
    const gains = memberships.map((it) => `${holds(it, bind)} and ${isHandover(it, bind, "from")}`);
    const losses = memberships.map(
      (it) => `c.type = ${bind(it.caseType)} and ${isHandover(it, bind, "to")}`,
    );
    return `
      select wanted.ordinal, ${["'{}'::jsonb", ...roles].join(" || ")} as roles,
        ${anyOf(gains)} as "isGain", ${anyOf(losses)} as "isLoss"
      from unnest(
        ${bind(keys.map(({ commitId }) => commitId))}::bigint[],
        ${bind(keys.map(({ offset }) => offset))}::integer[]
      ) with ordinality wanted (commit_id, n, ordinal), lateral (
        select * from waybill.events where commit_id = wanted.commit_id and n = wanted.n limit 1
      ) e, lateral (
        select * from waybill.cases where tenant = e.tenant and id = e.case_id limit 1
      ) c
      where c.tenant = ${bind(tenant)}`;
  });
  return byOrdinal(keys, rows).map(([row]) => row ?? null);
}
