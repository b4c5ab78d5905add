import type pg from "pg";
import type { Id } from "../../kernel/rows.js";
import { ROW_TABLES } from "../cases/row-tables.js";
import type { Queryable } from "../database.js";
import { bitOf, blockOf, topicsOf } from "../feed/topic-blocks.js";
import { deleteSearchData } from "../finding/write-search-data.js";
import { lockPruning, tryLockCases } from "../locks.js";
import { caseWithId } from "../look-up.js";
import { deleteEntries } from "../reports/write-entries.js";
import { inTransaction } from "../transaction.js";
import type { FinishedCase } from "./finished-cases.js";

export interface DeletedCounts {
  readonly cases: number;
  readonly events: number;
}

/** Rows are found by their keys whatever the statistics say, which are wrong after many deletes. */
const LOOKUP_PLANS = ["enable_seqscan", "enable_hashjoin", "enable_mergejoin", "jit"]
  .map((setting) => `set local ${setting} = off`)
  .join("; ");

/** `next` is the column after the case's id in an index of the table. */
function deleteOwned(table: string, next = "live"): string {
  return `delete from waybill.${table} where ctid = any (array(
    select owned.ctid from gone, lateral (
      select ctid from waybill.${table} where tenant = $1 and case_id = gone.id
      order by ${next}
    ) owned
  ))`;
}

const WHOLE_CASES = `
  gone as (
    delete from waybill.cases c
    using unnest($2::bigint[], $3::bigint[]) wanted (id, stamp),
      lateral (${caseWithId("ctid", "$1", "wanted.id")}) found
    where c.ctid = found.ctid and c.stamp = wanted.stamp
    returning c.id, c.type
  ),
  ${ROW_TABLES.map(({ name }) => `${name} as (${deleteOwned(name)})`).join(", ")},
  fact_parts as (${deleteOwned("fact_parts", "fact")}),
  events as (${deleteOwned("events", "commit_id")} returning commit_id, n, kind, case_type, process, role)`;

const NOTE_DELETED = `
  noted as (
    insert into waybill.prunings as known (tenant, round, position, n)
    select $1, 1, (select position from waybill.commits where id = commit_id), max(n)
    from events group by commit_id order by 3 desc limit 1
    on conflict (tenant) do update set
      round = known.round + 1,
      position = greatest(known.position, excluded.position),
      n = case
        when (known.position, known.n) > (excluded.position, excluded.n) then known.n else excluded.n
      end
  )
  select (select count(*) from gone) as cases, (select count(*) from events) as events,
    (select coalesce(json_agg(gone), '[]') from gone) as gone,
    array(select distinct commit_id from events) as commits,
    array(select distinct ${topicsOf("events")} from events) as topics`;

/** Cases share commits, so a commit and each of its topics go only with their last event. */
const DELETE_EMPTY_COMMITS = `
  with touched as materialized (
    select id, position, array(
      select distinct ${topicsOf("e")} from waybill.events e
      where commit_id = commits.id and tenant is not distinct from $1
    ) as topics
    from waybill.commits where id = any ($2::bigint[])
  ), untold as materialized (
    select told.ctid as row_id, told.positions & ~gone.positions as positions
    from (
      select name, ${blockOf("position")} as block, bit_or(${bitOf("position")}) as positions
      from touched, unnest($3::text[]) name
      where array_position(touched.topics, name collate "C") isnull
      group by 1, 2
    ) gone, lateral (
      select ctid, positions from waybill.feed_topics
      where tenant = $1 and topic = gone.name and block = gone.block offset 0
    ) told
  ), thinned as (
    update waybill.feed_topics t set positions = untold.positions
    from untold where t.ctid = untold.row_id and untold.positions <> 0
  ), emptied as (
    delete from waybill.feed_topics where ctid = any (array(select row_id from untold where positions = 0))
  )
  delete from waybill.commits where id = any (array(
    select id from touched
    where not exists (select from waybill.events where commit_id = touched.id offset 0)
  ))`;

/**
 * Deletes cases of one tenant, each whole, except those that are locked or have changed. Their
 * commits must have been sequenced. A process that has one cached loses its next commit, since the
 * stamp is gone, and then reads that there is no such case.
 */
export function deleteCases(
  pool: pg.Pool,
  tenant: string,
  cases: readonly FinishedCase[],
): Promise<DeletedCounts> {
  return inTransaction(pool, async (client) => {
    const locked = await tryLockCases(client, cases);
    const held = cases.filter((_, index) => locked[index]);
    return deleteLockedCases(client, tenant, held);
  });
}

export function deleteLockedCases(
  client: Queryable,
  tenant: string,
  cases: readonly Pick<FinishedCase, "id" | "stamp">[],
): Promise<DeletedCounts> {
  const wanted = [cases.map(({ id }) => id), cases.map(({ stamp }) => stamp)];
  return deleteWithEvents(client, tenant, WHOLE_CASES, wanted);
}

/**
 * Runs the parts of a `with`, which give the deleted cases as `gone` and the deleted `events`, and
 * takes those out of the feed. It holds up the feed's sequencer until the transaction ends.
 */
export async function deleteWithEvents(
  client: Queryable,
  tenant: string,
  deletions: string,
  laterParameters: readonly unknown[],
): Promise<DeletedCounts> {
  await client.query(LOOKUP_PLANS);
  await lockPruning(client);
  const { rows } = await client.query<
    DeletedCounts & { commits: Id[]; topics: string[]; gone: { id: Id; type: string }[] }
  >(`with ${deletions}, ${NOTE_DELETED}`, [tenant, ...laterParameters]);
  const { commits, topics, gone, ...deleted } = rows[0]!;
  await deleteSearchData(client, tenant, gone);
  await deleteEntries(
    client,
    tenant,
    gone.map(({ id }) => id),
  );
  // The sequencer may be adding to the same blocks of topics.
  await client.query("select from waybill.feed_head for update");
  await client.query(DELETE_EMPTY_COMMITS, [tenant, commits, topics]);
  return deleted;
}
