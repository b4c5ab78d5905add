import type { Hold } from "../../kernel/frames.js";
import type { Queryable } from "../database.js";
import type { RowKey } from "../global-id.js";
import { select } from "./select.js";
import type { Seen } from "./tables.js";

/* What would make the kernel refuse a command, read so that a client need not offer it. */

/** The kinds of thing that hold a process instance. */
export async function readHoldCauses(
  client: Queryable,
  tenant: string,
  { caseId, id }: RowKey,
): Promise<Hold["cause"]["on"][]> {
  const rows = await select<{ cause: Hold["cause"]["on"] }>(
    client,
    (bind) => `
      select distinct body::json #>> '{cause,on}' as cause from waybill.frames
      where tenant = ${bind(tenant)} and case_id = ${bind(caseId)} and live
        and body::jsonb @> ${bind(JSON.stringify({ kind: "hold", processId: id }))}`,
  );
  return rows.map(({ cause }) => cause);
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
