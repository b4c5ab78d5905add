import type { Trial } from "../booking/trial.js";

/** Dead rows come and go between two vacuums, so less growth than this says nothing. */
const NOISE_BYTES = 256 * 1024;
const TOLERANCE = 1.25;

export interface Relation {
  bytes: number;
  /** The rows that it holds, or that a partial index covers. */
  entries: number;
}

/** Every table and index, by name. */
export async function measureRelations({ sql }: Trial): Promise<Map<string, Relation>> {
  const relations = await sql(`
    select c.oid::regclass::text as name, pg_table_size(c.oid) as bytes, format(
      'select count(*) from %s where %s',
      coalesce(i.indrelid, c.oid)::regclass, coalesce(pg_get_expr(i.indpred, i.indrelid), 'true')
    ) as counting
    from pg_class c left join pg_index i on i.indexrelid = c.oid
    where c.relkind in ('r', 'i')
      and c.relnamespace::regnamespace::text in ('waybill', 'graphile_worker')
    order by bytes desc`);
  const counts = relations.map(({ counting }) => `(${counting})`);
  const [{ entries }] = await sql(`select array[${counts.join()}] as entries`);
  return new Map(
    relations.map(({ name, bytes }, index) => [
      name,
      { bytes: Number(bytes), entries: Number(entries[index]) },
    ]),
  );
}

/** Whether it has grown by clearly more than what it holds has. */
export function growsWithChurn(before: Relation, after: Relation): boolean {
  const explained = before.bytes * Math.max(1, after.entries / Math.max(1, before.entries));
  return after.bytes > Math.max(explained * TOLERANCE, explained + NOISE_BYTES);
}
