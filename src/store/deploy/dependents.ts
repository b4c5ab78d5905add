import type { Id } from "../../kernel/rows.js";
import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { wholeFacts } from "../facts/fact-sql.js";
import { readInBatches } from "../read-in-batches.js";

/* What is stored or live under a tenant's releases, and so may stand against a deploy. */

export interface LiveProcess {
  readonly release: number;
  readonly process: string;
  readonly instances: number;
}

/** Naming the states lets the partial index on them serve. */
const IS_LIVE = "state in ('RUNNING', 'HELD', 'ENDING')";

export async function readLiveProcesses(client: Queryable, tenant: string): Promise<LiveProcess[]> {
  const { rows } = await client.query<LiveProcess>(
    `select release, process, count(*) as instances from waybill.processes
     where tenant = $1 and ${IS_LIVE} group by release, process order by release, process`,
    [tenant],
  );
  return rows;
}

export async function hasCases(client: Queryable, tenant: string, type: string): Promise<boolean> {
  const { rowCount } = await client.query(
    "select from waybill.cases where tenant = $1 and type = $2 limit 1",
    [tenant, type],
  );
  return rowCount === 1;
}

const VALUES = {
  cases: `select id, ${wholeFacts("c")} as value from waybill.cases c where tenant = $1 and type = $2`,
  "live cases": `
    select id, ${wholeFacts("c")} as value from waybill.cases c where tenant = $1 and type = $2
      and id in (select case_id from waybill.processes where tenant = $1 and ${IS_LIVE})`,
  // One whose `keep` has run out stays live until its case next changes, but is offered no more.
  "kept messages": `
    select id, payload as value from waybill.dispatches where tenant = $1 and message = $2 and live
      and ((detail ->> 'keptUntil')::bigint <= extract(epoch from now()) * 1000) is not true`,
};

export type ValueTable = keyof typeof VALUES;

/** The facts or payloads of one type, a batch at a time. `client` must be in a transaction. */
export async function* readStoredValues(
  ...wanted: Parameters<typeof readStoredRows>
): AsyncGenerator<Fields[]> {
  for await (const rows of readStoredRows(...wanted)) yield rows.map((row) => row.value);
}

export function readStoredRows(
  client: Queryable,
  tenant: string,
  holders: ValueTable,
  name: string,
): AsyncGenerator<{ id: Id; value: Fields }[]> {
  return readInBatches(client, VALUES[holders], [tenant, name], "value");
}
