import type { Installation } from "../installation/install.js";

/** By the text of each statement: its calls so far, and the buffers that they have read. */
export type StatementCounts = Map<string, { calls: number; buffers: number }>;

export const COUNT_STATEMENTS = { shared_preload_libraries: "pg_stat_statements" };

export async function countStatements({ sql }: Installation): Promise<StatementCounts> {
  await sql("create extension if not exists pg_stat_statements");
  const rows = await sql(`
    select query, sum(calls)::float8 as calls, sum(shared_blks_hit + shared_blks_read)::float8 as buffers
    from pg_stat_statements where query !~ 'pg_stat_statements' group by query`);
  return new Map(rows.map(({ query, ...counts }) => [query.replace(/\s+/g, " ").trim(), counts]));
}

export function countedBetween(before: StatementCounts, after: StatementCounts): StatementCounts {
  return new Map(
    Array.from(after, ([text, { calls, buffers }]) => {
      const earlier = before.get(text) ?? { calls: 0, buffers: 0 };
      return [text, { calls: calls - earlier.calls, buffers: buffers - earlier.buffers }];
    }),
  );
}
