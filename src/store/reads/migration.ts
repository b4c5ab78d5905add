import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import type { List } from "./lists.js";
import { select, type Sql } from "./select.js";

/** The given instances of a process, or else its live ones on other releases. Oldest first. */
export function migrationList(
  process: string,
  toRelease: number,
  keys?: readonly RowKey[],
): List<"processes"> {
  const where: Sql = keys
    ? (bind) => `(r.id, r.case_id) in (select * from unnest(
        ${bind(keys.map(({ id }) => id))}::bigint[], ${bind(keys.map(({ caseId }) => caseId))}::bigint[]
      ))`
    : (bind) => `r.live and r.release <> ${bind(toRelease)}`;
  return { table: "processes", among: { process: [process] }, where: [where], oldestFirst: true };
}

export async function liveProcessNames(client: Queryable, tenant: string): Promise<string[]> {
  const rows = await select<{ process: string }>(
    client,
    (bind) => `select distinct process from waybill.processes
      where tenant = ${bind(tenant)} and live order by process`,
  );
  return rows.map(({ process }) => process);
}
