import type { EventKind } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import type { Bind, Sql } from "../reads/select.js";
import {
  type ByteLimit,
  type EventRows,
  type FeedLocation,
  type SelectedRow,
  selectRows,
  takeRows,
} from "./event-rows.js";
import { rarestTopics, type Topics } from "./rarest-topics.js";
import { blockOf, positionsIn } from "./topic-blocks.js";

/** Each part that is given must match. */
export interface EventFilter {
  readonly kinds?: readonly EventKind[] | null | undefined;
  readonly caseType?: string | null | undefined;
  /** In its canonical form. */
  readonly caseKey?: readonly string[] | null | undefined;
  readonly process?: string | null | undefined;
  readonly role?: string | null | undefined;
  /** In milliseconds. Neither is included. */
  readonly createdAfter?: number | undefined;
  readonly createdBefore?: number | undefined;
}

/** SQL over the event `e` and its case `c`, whose columns are null for RELEASE_DEPLOYED. */
export type Condition = (bind: Bind) => string;

export interface HistoryRequest {
  readonly tenant: string;
  readonly filter: EventFilter;
  readonly condition?: Condition | undefined;
  /** SQL over a case `c`. Given when few cases pass it, and `condition` admits no others' events. */
  readonly fewCases?: Condition | undefined;
  /** SQL for an id. `condition` admits only the events of cases, and of none with a lower id. */
  readonly oldestCase?: Sql | undefined;
  readonly after: FeedLocation;
  /** The last position to read. */
  readonly through: number;
  readonly limit: number;
  readonly mostBytes?: ByteLimit | undefined;
  readonly scopeFacts: readonly string[];
}

/** A tenant's events that match, oldest first. Every filter but the time has an index behind it. */
export async function readHistory(client: Queryable, request: HistoryRequest): Promise<EventRows> {
  const { values, bind } = parameters();
  const cases = request.filter.caseKey
    ? casesWithKey(request, bind)
    : casesFirstTold(request, bind);
  const candidates = cases
    ? eventsOfCases(cases, request, bind)
    : eventsOfTopics(await rarestTopics(client, request), request, bind);
  const events = `select * from (${candidates}) e order by position, n limit ${bind(request.limit + 1)}`;
  const text = selectRows(events, bind(request.scopeFacts), request.mostBytes);
  return takeRows((await client.query<SelectedRow>(text, values)).rows, request.limit);
}

/** The same for each of many cases, in one statement. */
export async function readCaseHistories(
  client: Queryable,
  caseIds: readonly Id[],
  request: HistoryRequest,
): Promise<Map<Id, EventRows>> {
  const { values, bind } = parameters();
  const selected = new Map<Id | null, SelectedRow[]>(caseIds.map((id) => [id, []]));
  const cases = `
    select * from waybill.cases
    where tenant = ${bind(request.tenant)} and id = any(${bind(caseIds)}::bigint[])`;
  const text = selectRows(
    eventsOfCases(cases, request, bind),
    bind(request.scopeFacts),
    request.mostBytes,
  );
  const { rows } = await client.query<SelectedRow>(text, values);
  for (const row of rows) selected.get(row.caseId)?.push(row);
  return new Map(caseIds.map((id) => [id, takeRows(selected.get(id) ?? [], request.limit)]));
}

function parameters(): { values: unknown[]; bind: Bind } {
  const values: unknown[] = [];
  return { values, bind: (value) => `$${values.push(value)}` };
}

const COMMIT_ID = "(select id from waybill.commits where position = commit.position)";
const EVENTS_WITH_CASES =
  "waybill.events e left join waybill.cases c on (c.tenant, c.id) = (e.tenant, e.case_id)";

/**
 * Most of a commit's cases are not a partner's, so each is tested once, before its events are read.
 * With a plain join, the planner may first read all of the partner's cases.
 */
function caseByCase(isOfTopic: string): string {
  return `(
      select distinct case_id from waybill.events e where commit_id = ${COMMIT_ID} and ${isOfTopic}
    ) named, lateral (
      select * from waybill.cases where tenant = told.tenant and id = named.case_id offset 0
    ) c, lateral (
      select * from waybill.events
      where (tenant, case_id, commit_id) = (c.tenant, c.id, ${COMMIT_ID}) offset 0
    ) e`;
}

/**
 * The first events of each topic. It takes one block at a time, and stops at the one that fills the
 * page: a limit with ties would read on to the next event that matches, however far that is. The
 * subqueries fix the plan, whatever the statistics say.
 */
function eventsOfTopics(topics: Topics, request: HistoryRequest, bind: Bind): string {
  const { after, oldestCase } = request;
  const [position, through] = [bind(after.position), bind(request.through)];
  const limit = bind(request.limit + 1);
  const isOfTopic = topics.areKinds ? "e.kind = told.topic" : "true";
  // A first page would otherwise read all the history from before a partner's first case.
  const oldest = oldestCase && after.position === 0 ? oldestCase(bind) : "0";
  const nextBlock = `
    select * from waybill.feed_topics
    where tenant = ${bind(request.tenant)} and topic = wanted.topic
      and block > walked.block and block <= ${blockOf(through)} and newest_case >= (select ${oldest})
    order by block limit 1`;
  const eventsInBlock = `
    select commit.position, e.n
    from (${positionsIn("told")}) commit, lateral (
      select e.n from ${oldestCase ? caseByCase(isOfTopic) : EVENTS_WITH_CASES}
      where e.commit_id = ${COMMIT_ID}
        and e.n > case when commit.position = ${position} then ${bind(after.offset)} else -1 end
        -- Unlike "=", this cannot tempt the planner to read the tenant's whole index.
        and e.tenant is not distinct from told.tenant
        and ${isOfTopic} and ${matching(request, bind)}
      order by e.n limit ${limit}
    ) e
    where commit.position between ${position} and ${through}
    order by commit.position fetch first (${limit}) rows with ties`;
  return `
    select e.*, commit.position from unnest(${bind(topics.names)}::text[]) wanted(topic), lateral (
      with recursive walked (block, positions, offsets, total) as (
        select ${blockOf(position)} - 1, null::bigint[], null::integer[], 0::bigint
        union all
        select told.block, found.positions, found.offsets, walked.total + found.count
        from walked, lateral (${nextBlock}) told, lateral (
          select array_agg(position) as positions, array_agg(n) as offsets, count(*)
          from (${eventsInBlock}) e
        ) found
        where walked.total < ${limit}
      )
      select * from walked, unnest(positions, offsets) found (position, n)
      order by position, n limit ${limit}
    ) commit, lateral (
      select * from waybill.events where commit_id = ${COMMIT_ID} and n = commit.n limit 1
    ) e`;
}

/**
 * The first events of each case. A case has one commit in flight, so the ids of its commits are in
 * the feed's order, and a cursor that is at one of them says where in the index to begin.
 */
function eventsOfCases(cases: string, request: HistoryRequest, bind: Bind): string {
  const [position, limit] = [bind(request.after.position), bind(request.limit + 1)];
  return `
    select e.* from (${cases}) c, lateral (
      select * from (
        select e.*, commit.position
        from (
          select * from waybill.events
          where (tenant, case_id) = (c.tenant, c.id) and commit_id >= coalesce((
            select id from waybill.commits where position = ${position} and exists (
              select from waybill.events
              where (tenant, case_id, commit_id) = (c.tenant, c.id, commits.id)
            )
          ), 0)
          order by commit_id
        ) e, lateral (select position from waybill.commits where id = e.commit_id limit 1) commit
        where (commit.position, e.n) > (${position}, ${bind(request.after.offset)})
          and commit.position <= ${bind(request.through)} and ${matching(request, bind)}
        order by e.commit_id fetch first (${limit}) rows with ties
      ) e order by position, n limit ${limit}
    ) e`;
}

/** Of a few cases, those whose next events come first. No other can have one on the page. */
function casesFirstTold(request: HistoryRequest, bind: Bind): string | undefined {
  if (!request.fewCases) return undefined;
  const tenant = bind(request.tenant);
  const cases = `select * from waybill.cases c where tenant = ${tenant} and ${request.fewCases(bind)}`;
  return `
    select * from waybill.cases where tenant = ${tenant} and id = any(array(
      select case_id from (${eventsOfCases(cases, { ...request, limit: 0 }, bind)}) next
      order by position, n limit ${bind(request.limit + 1)}
    ))`;
}

/** Without a type, the key is tried under each type, and the types are found by skipping. */
function casesWithKey({ tenant, filter }: HistoryRequest, bind: Bind): string {
  const ofTenant = `waybill.cases where tenant = ${bind(tenant)}`;
  const types = filter.caseType
    ? `select ${bind(filter.caseType)}::text`
    : `with recursive known(type) as (
         select min(type) from ${ofTenant}
         union all
         select (select min(type) from ${ofTenant} and type > known.type) from known
         where type notnull
       ) select type from known`;
  const key = bind(JSON.stringify(filter.caseKey));
  return `select * from ${ofTenant} and type = any(array(${types})) and key = ${key}`;
}

function matching({ filter, condition }: HistoryRequest, bind: Bind): string {
  const columns = { case_type: filter.caseType, process: filter.process, role: filter.role };
  return [
    condition ? `(${condition(bind)})` : "true",
    ...(filter.kinds ? [`e.kind = any(${bind(filter.kinds)}::text[])`] : []),
    filter.createdAfter === undefined ? "true" : `e.at > ${bind(filter.createdAfter)}`,
    filter.createdBefore === undefined ? "true" : `e.at < ${bind(filter.createdBefore)}`,
    ...Object.entries(columns).flatMap(([column, value]) =>
      typeof value === "string" ? [`e.${column} = ${bind(value)}`] : [],
    ),
  ].join(" and ");
}
