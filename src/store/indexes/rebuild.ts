import { VALUE_CASE } from "../../kernel/messages/by-index.js";
import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";

/* For a deploy, which holds the tenant's lock: no commit changes facts or entries meanwhile. */

export interface IndexName {
  readonly tenant: string;
  readonly type: string;
  readonly name: string;
}

export async function deleteEntries(client: Queryable, index: IndexName): Promise<void> {
  await client.query(
    "delete from waybill.index_entries where tenant = $1 and type = $2 and name = $3",
    [index.tenant, index.type, index.name],
  );
}

export async function insertEntries(
  client: Queryable,
  { tenant, type, name }: IndexName,
  entries: readonly { readonly caseId: Id; readonly value: string }[],
): Promise<void> {
  await client.query(
    `insert into waybill.index_entries (tenant, type, name, value, case_id)
     select $1, $2, $3, value, "caseId" from json_to_recordset($4) as e (value text, "caseId" bigint)`,
    [tenant, type, name, JSON.stringify(entries)],
  );
}

/** Wakes the values that keep messages and now have a case, so that they hand those over. */
export async function wakeValuesWithCases(client: Queryable, index: IndexName): Promise<void> {
  await client.query(
    `update waybill.cases v set wake_at = extract(epoch from now()) * 1000
     where v.tenant = $1 and v.type = '${VALUE_CASE}'
       and exists (
         select from waybill.dispatches where tenant = $1 and case_id = v.id and live
       )
       and exists (
         select from waybill.index_entries e
         where e.tenant = $1 and e.type = $2 and e.name = $3
           and (e.type, e.name, e.value) = (v.key::json ->> 0, v.key::json ->> 1, v.key::json ->> 2)
       )`,
    [index.tenant, index.type, index.name],
  );
}
