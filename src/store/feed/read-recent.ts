import type { EventKind } from "../../kernel/events.js";
import type { Database } from "../database.js";
import {
  type EventRows,
  type FeedLocation,
  type SelectedRow,
  selectRows,
  takeRows,
} from "./event-rows.js";

/** What any of a process's subscribers may want: these kinds in these tenants, and these cases. */
export interface FeedInterest {
  readonly tenants: readonly string[];
  readonly kinds: readonly EventKind[];
  readonly cases: readonly (readonly [tenant: string, type: string, key: string])[];
  readonly scopeFacts: readonly string[];
}

interface RecentEvents extends EventRows {
  /** The tenants that have lost events after the place from which it read. */
  readonly pruned: readonly string[];
  /** The release in force, for each tenant that has an event. */
  readonly releases: ReadonlyMap<string, number>;
}

type RecentRow = SelectedRow & { pruned: string[] | null; release: number };

const LIMIT = 1000;

const EVENTS = selectRows(
  `select * from (
       select e.*, commit.position
       from (
         select id, position from waybill.commits where position between $1 and $3 order by position
       ) commit, lateral (
         select * from waybill.events
         where commit_id = commit.id
           and n > case when commit.position = $1 then $2 else -1 end
           and (kind = any($5::text[]) and array_position($4::text[], tenant) notnull
             or case_id = any(array(
               select id from json_array_elements($6::json) address, lateral (
                 select id from waybill.cases
                 where (tenant, type, key) = (address ->> 0, address ->> 1, address ->> 2) limit 1
               ) watched
             )))
         order by n limit ${LIMIT + 1}
       ) e
       order by commit.position fetch first ${LIMIT + 1} rows with ties
     ) e order by position, n limit ${LIMIT + 1}`,
  "$7",
);

/** It has a row even if it finds no event, so that one snapshot also tells what has been pruned. */
const RECENT = {
  name: "feed_recent",
  text: `
    select e.*, pruned, (select release from waybill.tenants where tenant = e.tenant) as release
    from (select array_agg(tenant) as pruned from waybill.prunings where (position, n) > ($1, $2)) p
      left join (${EVENTS}) e on true`,
};

/** The one read that a process makes for all of its subscribers that keep up. */
export async function readRecent(
  database: Database,
  after: FeedLocation,
  through: number,
  { tenants, kinds, cases, scopeFacts }: FeedInterest,
): Promise<RecentEvents> {
  const range = [after.position, after.offset, through];
  const values = [...range, tenants, kinds, JSON.stringify(cases), scopeFacts];
  const rows = await database.run<RecentRow>(RECENT, values);
  const found = rows[0]?.position === null ? [] : rows;
  const events = found.map(({ pruned: _pruned, release: _release, ...event }) => event);
  const releases = new Map(found.map(({ tenant, release }) => [tenant, release]));
  return { ...takeRows(events, LIMIT), pruned: rows[0]?.pruned ?? [], releases };
}
