import type pg from "pg";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { inTransaction } from "../transaction.js";
import {
  CHANGES_FACTS,
  readCoverage,
  type TypeCoverage,
  UNCOVERED,
  writeCoverage,
} from "./coverage.js";
import { layoutsOf, type SearchLayout } from "./search-layout.js";
import { deleteOldSortKeys, writeSearchData } from "./write-search-data.js";

const COMMITS_AT_ONCE = 2000;
const CASES_AT_ONCE = 2000;
const TENANTS_AT_ONCE = 4;

type Releases = (tenant: string, number: number) => Promise<LinkedRelease | undefined>;

const HAS_WORK = `
  select from waybill.search_head s, waybill.feed_head f
  where s.position < f.position or exists (${UNCOVERED})`;

/** One bounded round of writing words and sort keys. Says whether more is waiting. */
export async function catchUpSearch(pool: pg.Pool, releases: Releases): Promise<boolean> {
  if ((await pool.query(HAS_WORK)).rowCount === 0) return false;
  return inTransaction(pool, async (client) => {
    // A round that a crash loses is lost with its position, and is done again.
    await client.query("set local synchronous_commit = off; set local enable_seqscan = off");
    const { rows } = await client.query<{ position: number; head: number }>(`
      select s.position, f.position as head from waybill.search_head s, waybill.feed_head f
      for update of s skip locked`);
    if (!rows[0]) return false;
    const uncovered = await client.query<{ tenant: string; release: number }>(
      `${UNCOVERED} order by s.release is not distinct from t.release, random() limit ${TENANTS_AT_ONCE}`,
    );
    const isBehind = await followCommits(client, releases, rows[0]);
    for (const { tenant, release } of uncovered.rows) {
      await cover(client, tenant, (await releases(tenant, release))!);
    }
    return isBehind || uncovered.rows.length > 0;
  });
}

async function followCommits(
  client: Queryable,
  releases: Releases,
  { position, head }: { position: number; head: number },
): Promise<boolean> {
  if (position >= head) return false;
  const last = Math.min(head, position + COMMITS_AT_ONCE);
  const { rows } = await client.query<ChangedCases>(
    `select tenant, type, json_agg(distinct id) as ids, count(*) as events, max(position) as position,
       (select release from waybill.search_coverage s where s.tenant = changed.tenant)
     from (
       select e.tenant, e.case_type as type, e.case_id as id, commit.position
       from (
         select * from waybill.commits where position > $1 and position <= $2 order by position
       ) commit, lateral (
         select tenant, case_type, case_id from waybill.events e
         where commit_id = commit.id and ${CHANGES_FACTS} offset 0
       ) e
       order by commit.position fetch first ${CASES_AT_ONCE * 2} rows with ties
     ) changed group by tenant, type`,
    [position, last],
  );
  // A type that is not covered yet has all its cases visited when it is.
  for (const { tenant, type, ids, release: number } of rows) {
    const release = number === null ? undefined : await releases(tenant, number);
    const layout = release && layoutsOf(tenant, release).get(type);
    if (layout) await writeSearchData(client, layout, ids);
  }
  const isCut = rows.reduce((sum, { events }) => sum + events, 0) >= CASES_AT_ONCE * 2;
  const reached = isCut ? Math.max(...rows.map((it) => it.position)) : last;
  await client.query("update waybill.search_head set position = $1", [reached]);
  return reached < head;
}

interface ChangedCases {
  readonly tenant: string;
  readonly type: string;
  readonly ids: Id[];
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
