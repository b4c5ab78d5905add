import type { IndexValue } from "../../kernel/rows.js";
import type { IndexChanges } from "../../kernel/transition/index-values.js";
import type { Queryable } from "../database.js";
import type { LockedCase } from "./locked-case.js";

/** The values by which its messages came. */
export async function readIndexValues(client: Queryable, { tenant, row }: LockedCase) {
  const { rows } = await client.query<IndexValue>(
    `select distinct detail ->> 'index' as index, payload ->> (detail ->> 'index') as value
     from waybill.dispatches where tenant = $1 and case_id = $2 and detail ->> 'index' notnull`,
    [tenant, row.id],
  );
  return rows;
}

export async function writeIndexChanges(
  client: Queryable,
  { tenant, row }: LockedCase,
  { added, removed }: IndexChanges,
): Promise<void> {
  const given = (list: string) => `json_to_recordset(${list}) given (index text, value text)`;
  await client.query(
    `with gone as (
       delete from waybill.index_entries e using ${given("$4")}
       where (tenant, type, name, e.value, case_id) = ($1, $2, given.index, given.value, $3)
     )
     insert into waybill.index_entries (tenant, type, name, value, case_id)
     select $1, $2, index, value, $3 from ${given("$5")}`,
    [tenant, row.type, row.id, JSON.stringify(removed), JSON.stringify(added)],
  );
}
