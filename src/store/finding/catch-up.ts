import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import type { Database, Queryable, Statement } from "../database.js";
import { FEED_HEAD } from "../feed/sequence.js";
import { inTransaction } from "../transaction.js";
import {
  CHANGES_FACTS,
  readCoverage,
  type TypeCoverage,
  UNCOVERED,
  writeCoverage,
} from "./coverage.js";
import { layoutsOf, type SearchLayout } from "./search-layout.js";
import { deletePartWords } from "./write-part-words.js";
import { deleteOldSortKeys, writeSearchData } from "./write-search-data.js";

const COMMITS_PER_ROUND = 2000;
const CASES_AT_ONCE = 2000;
const TENANTS_AT_ONCE = 4;

type Releases = (tenant: string, number: number) => Promise<LinkedRelease | undefined>;

const WORK: Statement = {
  name: "waybill_search_work",
  text: `
    select s.position < f.position as "isBehind", exists (${UNCOVERED}) as "isUncovered"
    from waybill.search_head s, ${FEED_HEAD} f`,
};

const LOCK_HEAD: Statement = {
  name: "waybill_search_lock",
  text: `
    select s.position, f.position as head from waybill.search_head s, ${FEED_HEAD} f
    for update of s skip locked`,
};

const CHANGED: Statement = {
  name: "waybill_search_changed",
  text: `
    select tenant, type, count(*) as events, max(position) as position, json_agg(distinct id) as ids,
      coalesce(json_agg(distinct id) filter (where version = 1), '[]') as "newIds",
      (select release from waybill.search_coverage s where s.tenant = changed.tenant)
    from (
      select e.tenant, e.case_type as type, e.case_id as id, e.version, commit.position
      from (
        select * from waybill.commits where position > $1 and position <= $2 order by position
      ) commit, lateral (
        select tenant, case_type, case_id, version from waybill.events e
        where commit_id = commit.id and ${CHANGES_FACTS} offset 0
      ) e
      order by commit.position fetch first ${CASES_AT_ONCE * 2} rows with ties
    ) changed group by tenant, type`,
};

const MOVE_HEAD: Statement = {
  name: "waybill_search_move",
  text: "update waybill.search_head set position = $1",
};

export interface Round {
  /** How many commits it has followed. */
  readonly commits: number;
  readonly hasMore: boolean;
}

const NO_WORK: Round = { commits: 0, hasMore: false };

/** One bounded round of writing words and sort keys. */
export async function catchUpSearch(database: Database, releases: Releases): Promise<Round> {
  const [work] = await database.run<{ isBehind: boolean; isUncovered: boolean }>(WORK, []);
  if (!work?.isBehind && !work?.isUncovered) return NO_WORK;
  return inTransaction(database.writePool, async (client) => {
    // A round that a crash loses is lost with its position, and is done again.
    await client.query("set local synchronous_commit = off");
    const [at] = await database.run<Positions>(LOCK_HEAD, [], client);
    if (!at) return NO_WORK;
    const reached = await followCommits(database, client, releases, at);
    const round = { commits: reached - at.position, hasMore: reached < at.head };
    if (!work.isUncovered) return round;
    const uncovered = await client.query<{ tenant: string; release: number }>(
      `${UNCOVERED} order by s.release is not distinct from t.release, random() limit ${TENANTS_AT_ONCE}`,
    );
    for (const { tenant, release } of uncovered.rows) {
      await cover(client, tenant, (await releases(tenant, release))!);
    }
    return { ...round, hasMore: true };
  });
}

/** Of the words and sort keys, and of the feed. */
interface Positions {
  readonly position: number;
  readonly head: number;
}

/** Gives the position that it has reached. */
async function followCommits(
  database: Database,
  client: Queryable,
  releases: Releases,
  { position, head }: Positions,
): Promise<number> {
  if (position >= head) return position;
  const last = Math.min(head, position + COMMITS_PER_ROUND);
  const rows = await database.run<ChangedCases>(CHANGED, [position, last], client);
  // A type that is not covered yet has all its cases visited when it is.
  for (const { tenant, type, ids, newIds, release: number } of rows) {
    const release = number === null ? undefined : await releases(tenant, number);
    const layout = release && layoutsOf(tenant, release).get(type);
    const outdated = layout?.readsFacts ? ids : newIds;
    if (layout && outdated.length > 0) await writeSearchData(client, layout, outdated);
  }
  const isCut = rows.reduce((sum, { events }) => sum + events, 0) >= CASES_AT_ONCE * 2;
  const reached = isCut ? Math.max(...rows.map((it) => it.position)) : last;
  await database.run(MOVE_HEAD, [reached], client);
  return reached;
}

interface ChangedCases {
  readonly tenant: string;
  readonly type: string;
  readonly ids: Id[];
  readonly newIds: Id[];
  readonly events: number;
  readonly position: number;
  readonly release: number | null;
}

/** Puts a tenant's words and sort keys under a release, and visits some of the cases that need it. */
async function cover(client: Queryable, tenant: string, release: LinkedRelease): Promise<void> {
  const known = new Map(Object.entries((await readCoverage(client, tenant))?.types ?? {}));
  const types = new Map<string, TypeCoverage>();
  let room = CASES_AT_ONCE;
  for (const [type, layout] of layoutsOf(tenant, release)) {
    const coverage = underLayout(layout, known.get(type));
    types.set(type, coverage);
    if (coverage.before === null || room === 0) continue;
    const { rows } = await client.query<{ id: Id }>(
      "select id from waybill.cases where tenant = $1 and type = $2 and id < $3 order by id desc limit $4",
      [tenant, type, coverage.before, room],
    );
    const ids = rows.map(({ id }) => id).reverse();
    await deleteOldSortKeys(client, layout, ids);
    await deletePartWords(client, tenant, ids);
    await writeSearchData(client, layout, ids);
    room -= ids.length;
    const whole = { before: null, hasWords: true, sortings: layout.sortings.map(({ id }) => id) };
    types.set(type, { ...coverage, ...(room > 0 ? whole : { before: ids[0]! }) });
  }
  await writeCoverage(client, tenant, {
    release: release.number,
    types: Object.fromEntries(types),
  });
}

function underLayout({ shape, sortings }: SearchLayout, known?: TypeCoverage): TypeCoverage {
  if (known?.shape === shape) return known;
  return {
    shape,
    before: Number.MAX_SAFE_INTEGER,
    hasWords: known?.hasWords ?? false,
    sortings: sortings.map(({ id }) => id).filter((id) => known?.sortings.includes(id)),
  };
}
