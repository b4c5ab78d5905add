import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { select } from "./select.js";
import { seesRow, WITH_CASE } from "./tables.js";
import type { Viewer } from "./viewer.js";

const NEEDS_ATTENTION = { alerts: "r.live", deliveries: "r.state in ('FAILED', 'UNKNOWN')" };

/** The ids of a case's open alerts, or of its failed and unknown deliveries, newest first. */
export async function readTrouble(
  client: Queryable,
  viewer: Viewer,
  table: keyof typeof NEEDS_ATTENTION,
  caseIds: readonly Id[],
  most: number,
): Promise<Id[][]> {
  const rows = await select<{ ids: string[] }>(
    client,
    (bind) => `
      select array(
        select r.id from waybill.${table} r ${WITH_CASE}
        where r.tenant = ${bind(viewer.tenant)} and r.case_id = wanted.id
          and ${NEEDS_ATTENTION[table]} and ${seesRow(table, viewer, bind)}
        order by r.id + 0 desc limit ${bind(most)}
      ) as ids
      from unnest(${bind(caseIds)}::bigint[]) with ordinality wanted (id, n) order by n`,
  );
  return rows.map(({ ids }) => ids.map(Number));
}
