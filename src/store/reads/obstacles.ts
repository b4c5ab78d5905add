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

export interface Ending {
  readonly isDecided: boolean;
  /** As the kernel's `canCancel`: a workflow's end is not decided, or it still has branches. */
  readonly hasWorkLeft: boolean;
}

/** A held instance's state does not say whether it is ending. Undefined if it has ended. */
export async function readEnding(
  client: Queryable,
  tenant: string,
  table: "processes" | "workflows",
  { caseId, id }: RowKey,
): Promise<Ending | undefined> {
  const [found] = await select<Ending>(client, (bind) => {
    const live = (name: string) =>
      `(select * from waybill.${name} where tenant = ${bind(tenant)} and case_id = ${bind(caseId)} and live)`;
    return `
      select progress ->> 'ending' notnull as "isDecided", exists (
        select from ${live("workflows")} w
        where own.id in (w.id, w.process_id) and (w.progress ->> 'ending' isnull or exists (
          select from ${live("frames")} fan
          join ${live("frames")} root on root.id = (fan.body::json ->> 'parent')::bigint
          where fan.body::json ->> 'kind' = 'fan' and root.body::json ->> 'role' = 'root'
            and (root.body::json ->> 'workflowId')::bigint = w.id
        ))
      ) as "hasWorkLeft"
      from ${live(table)} own where id = ${bind(id)}`;
  });
  return found;
}

/**
 * Who did each of these steps, as the task's path sees it. This follows the kernel's `lookUp`: the
 * tasks that have ended cannot tell, since a migration does not rename them.
 */
export async function readActors(
  client: Queryable,
  tenant: string,
  { caseId, detail }: Seen<"tasks">,
  steps: readonly string[],
): Promise<(string | null)[]> {
  const rows = await select<{ actor: string | null }>(client, (bind) => {
    const frame = (id: string) => `
      select body::jsonb as body from waybill.frames
      where tenant = ${bind(tenant)} and case_id = ${bind(caseId)} and id = ${id} limit 1`;
    return `
      with recursive around as (
        select 0 as depth, body from (${frame(bind(detail.frameId))}) own
        union all
        select depth + 1, parent.body from around, lateral (${frame("(around.body ->> 'parent')::bigint")}) parent
        where around.body ->> 'role' = 'branch'
          or around.body ->> 'kind' = 'fan' and around.body -> 'kept' isnull
      )
      select distinct on (name) known ->> name as actor
      from around, coalesce(body -> 'values', body #> '{kept,values}') known,
        unnest(${bind(steps.map((step) => `${step}.actor`))}::text[]) name
      where known ? name order by name, depth`;
  });
  return rows.map(({ actor }) => actor);
}
