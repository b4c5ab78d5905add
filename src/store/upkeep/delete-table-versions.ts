import type { Time } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";

/**
 * Deletes the versions that a later one had replaced before this time, and that no stored case has
 * read. No commit can come to read a version once it has been replaced.
 */
export async function deleteTableVersions(
  pool: Queryable,
  tenant: string,
  before: Time,
): Promise<number> {
  const { rowCount } = await pool.query(
    `with replaced as materialized (
       select name, version from (
         select name, version, lead(loaded_at) over (partition by name order by version) as replaced_at
         from waybill.table_versions where tenant = $1
       ) versions where replaced_at <= to_timestamp($2 / 1000.0)
     )
     delete from waybill.table_versions where tenant = $1 and (name, version) in (
       table replaced
       except
       select data ->> 'table', (data ->> 'version')::integer from waybill.events
       where tenant = $1 and kind = 'TABLE_READ' and exists (table replaced)
     )`,
    [tenant, before],
  );
  return rowCount ?? 0;
}
