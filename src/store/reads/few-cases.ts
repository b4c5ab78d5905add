import type { Queryable } from "../database.js";
import { select } from "./select.js";
import { seesCase, type Viewer } from "./viewer.js";

/**
 * To visit a viewer's n cases costs about 2n lookups, and to find a page of 50 among all N costs
 * 50N/n. They meet at 5√N, which is 5,000 of a million.
 */
const FEW = `(
  select 5 * sqrt(greatest(reltuples, 400)) from pg_class where oid = 'waybill.cases'::regclass
)::bigint`;
const TRUSTED_MS = 10_000;

const known = new WeakMap<Viewer, { readonly isFew: boolean; readonly until: number }>();

/**
 * Whether a list is best found by starting from the viewer's cases. The statistics cannot tell a
 * party with two cases from one with ten thousand, so they are counted. A stale answer costs only time.
 */
export async function seesFewCases(client: Queryable, viewer: Viewer): Promise<boolean> {
  if (viewer.readsAll) return false;
  const last = known.get(viewer);
  if (last && Date.now() < last.until) return last.isFew;
  const beyond = await select(
    client,
    (bind) => `
      select from waybill.cases c
      where c.tenant = ${bind(viewer.tenant)} and ${seesCase(viewer, bind)} offset ${FEW} limit 1`,
  );
  const isFew = beyond.length === 0;
  known.set(viewer, { isFew, until: Date.now() + TRUSTED_MS });
  return isFew;
}
