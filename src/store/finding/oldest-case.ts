import type { Sql } from "../reads/select.js";
import type { Viewer } from "../reads/viewer.js";
import { CHANGES_FACTS, PENDING_EVENTS } from "./coverage.js";
import { partyRange, valuedKeys } from "./sources.js";

/** More are not worth reading for this. */
const MOST_PENDING = 5000;
/** Each party is a subquery, and many take long to plan. */
const MOST_PARTIES = 50;

/**
 * SQL for an id: the viewer sees no case with a lower one. It is null if they see no case at all.
 * Undefined unless they see cases through scopes alone.
 */
export function oldestPartyCase({ tenant, readsAll, memberships }: Viewer): Sql | undefined {
  if (readsAll || memberships.some(({ scope }) => !scope)) return undefined;
  if (memberships.flatMap(({ scope }) => scope!.values).length > MOST_PARTIES) return () => "0";
  return (bind) => {
    const ofParties = memberships.flatMap(({ caseType, scope }) =>
      scope!.values.map((party) => {
        const range = partyRange(tenant, caseType, scope!.fact, [party]);
        return `case when exists (
          select from waybill.search_coverage where tenant = ${bind(tenant)}
            and types -> ${bind(caseType)}::text -> 'sortings' @> ${bind(range.sorting)}::jsonb
        ) then (select k.case_id from ${valuedKeys(range, bind)} order by k.case_id limit 1) else 0 end`;
      }),
    );
    // The sort keys may not know yet that one of these has been handed over.
    const ofPending = `(
      select case when count(*) < ${MOST_PENDING} then min(case_id) filter (where is_changed) else 0 end
      from (
        select e.case_id, e.tenant = ${bind(tenant)} and ${CHANGES_FACTS} as is_changed
        from ${PENDING_EVENTS} limit ${MOST_PENDING}
      ) e)`;
    return `least(${[...ofParties, ofPending].join()})`;
  };
}
