import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { UNSEQUENCED_COMMITS } from "../feed/sequence.js";

/*
 * Words and sort keys are written behind the commits, by whoever holds the row of `search_head`.
 * They are right for each case that is covered, and whose facts no later commit has changed.
 */

export interface TypeCoverage {
  /** That of its `SearchLayout`. */
  readonly shape: string;
  /** The cases with lower ids have not been visited under this shape. Null if all have. */
  readonly before: Id | null;
  /** Every case has been given its words, if only under an earlier shape. */
  readonly hasWords: boolean;
  /** The sortings that have every case. */
  readonly sortings: readonly number[];
}

export interface Coverage {
  readonly release: number;
  readonly types: Readonly<Record<string, TypeCoverage>>;
}

/** Of an event `e`: it tells of a new case, or of new facts. */
export const CHANGES_FACTS = "(e.kind = 'FACTS_CHANGED' or e.version = 1)";

/** The events `e` of the commits that words and sort keys do not include yet. */
export const PENDING_EVENTS = `(
    (select id from waybill.commits
     where position > (select position from waybill.search_head) order by position)
    union all
    ${UNSEQUENCED_COMMITS}
  ) pending, lateral (select * from waybill.events where commit_id = pending.id offset 0) e`;

/** Keeps every other writer of words and sort keys out, until the transaction ends. */
export async function lockSearch(client: Queryable): Promise<void> {
  await client.query("select from waybill.search_head for update");
}

export async function readCoverage(
  client: Queryable,
  tenant: string,
): Promise<Coverage | undefined> {
  const text = "select release, types from waybill.search_coverage where tenant = $1";
  return (await client.query<Coverage>(text, [tenant])).rows[0];
}

export async function writeCoverage(client: Queryable, tenant: string, coverage: Coverage) {
  const isWhole = Object.values(coverage.types).every(({ before }) => before === null);
  await client.query(
    `insert into waybill.search_coverage (tenant, release, is_whole, types) values ($1, $2, $3, $4)
     on conflict (tenant) do update set release = $2, is_whole = $3, types = $4`,
    [tenant, coverage.release, isWhole, JSON.stringify(coverage.types)],
  );
}

/** SQL: the tenants that have cases to visit, each with its release in force. */
export const UNCOVERED = `
  select tenant, t.release from waybill.tenants t left join waybill.search_coverage s using (tenant)
  where t.release > 0 and (s.release is distinct from t.release or not s.is_whole)`;

/** The cases whose sort keys may be out of date. Undefined if there are more than `most`. */
export async function readPendingCases(
  client: Queryable,
  tenant: string,
  type: string,
  most: number,
): Promise<Id[] | undefined> {
  const { rows } = await client.query<{ id: Id }>(
    `select e.case_id as id from ${PENDING_EVENTS}
     where e.tenant = $1 and e.case_type = $2 and ${CHANGES_FACTS} limit $3`,
    [tenant, type, most + 1],
  );
  return rows.length > most ? undefined : [...new Set(rows.map(({ id }) => id))];
}
