import { scheduleAddress } from "../../kernel/messages/address.js";
import type { CaseAddress } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";

/** The cases of the schedules that the tenant's newest release has. */
export async function readSchedulesInForce(
  client: Queryable,
  tenant: string,
): Promise<CaseAddress[]> {
  const { rows } = await client.query<{ name: string }>(
    `select d ->> 'name' as name
     from waybill.tenants t
     join waybill.releases r on (r.tenant, r.number) = (t.tenant, t.release),
       json_array_elements(r.program -> 'definitions') d
     where t.tenant = $1 and d ->> 'kind' = 'schedule'`,
    [tenant],
  );
  return rows.map(({ name }) => scheduleAddress(name));
}
