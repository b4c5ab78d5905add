import type { Hold } from "../../kernel/frames.js";
import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { select } from "./select.js";
import type { Seen } from "./tables.js";

/* What would make the kernel refuse a command, read so that a client need not offer it. */

/** What holds a process instance, oldest first. A cause's large values are left out. */
export function readHolds(
  client: Queryable,
  tenant: string,
  { caseId, id }: RowKey,
): Promise<Pick<Hold, "alertId" | "cause">[]> {
  return select(
    client,
    (bind) => `
      select (body::jsonb -> 'alertId')::bigint as "alertId", (body::jsonb -> 'cause') - 'input'
        || case when body::jsonb #> '{cause,value}' <> 'null' then '{"value": true}' else '{}' end::jsonb as cause
      from waybill.frames
      where tenant = ${bind(tenant)} and case_id = ${bind(caseId)} and live
        and body::jsonb @> ${bind(JSON.stringify({ kind: "hold", processId: id }))}
      order by id`,
  );
}

/** Who last did each of these steps, in the task's own branch or in one around it. */
export async function readActors(
  client: Queryable,
  tenant: string,
  { caseId, workflowId, detail }: Seen<"tasks">,
  steps: readonly string[],
): Promise<(string | null)[]> {
  const { branch = [] } = detail;
  const around = [...branch.keys(), branch.length].map((depth) =>
    JSON.stringify(branch.slice(0, depth)),
  );
  const rows = await select<{ actor: string | null }>(
    client,
    (bind) => `
      select distinct on (step) detail ->> 'actor' as actor from waybill.tasks
      where tenant = ${bind(tenant)} and case_id = ${bind(caseId)}
        and workflow_id = ${bind(workflowId)} and step = any(${bind(steps)}) and state = 'SUCCEEDED'
        and coalesce((detail -> 'branch')::jsonb, '[]') = any(${bind(around)}::jsonb[])
      order by step, id desc`,
  );
  return rows.map(({ actor }) => actor);
}
