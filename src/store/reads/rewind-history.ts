import type { RewindHistory } from "../../kernel/commands.js";
import {
  type Renaming,
  type StoredTask,
  underPresentNames,
} from "../../kernel/commands/past-tasks.js";
import type { DispatchRow, Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { select } from "./select.js";
import type { Seen } from "./tables.js";

/* A case is loaded with its live rows alone, so a rewind is given what it needs of the others. */

/** A workflow instance's tasks, without its undos, under the names that their steps have now. */
export async function readPastTasks(
  client: Queryable,
  tenant: string,
  { caseId, id, processId }: Seen<"workflows">,
): Promise<Omit<RewindHistory, "messages">> {
  const [found] = await select<{ version: number; tasks: StoredTask[]; renamings: Renaming[] }>(
    client,
    (bind) => `
      select c.version, coalesce((
        select json_agg(json_build_object(
          'id', id, 'version', version, 'step', step, 'workflow', detail -> 'workflow',
          'keys', coalesce(detail -> 'branch', '[]'), 'hasBegun', detail -> 'executions' notnull
        ) order by id)
        from waybill.tasks
        where tenant = c.tenant and case_id = c.id and workflow_id = ${bind(id)}
          and detail -> 'undoId' isnull
      ), '[]') as tasks, coalesce((
        select json_agg(json_build_object('version', version, 'renames', data -> 'renames') order by version)
        from waybill.events
        where tenant = c.tenant and case_id = c.id and process_id = ${bind(processId)}
          and kind = 'PROCESS_MIGRATED'
      ), '[]') as renamings
      from waybill.cases c where c.tenant = ${bind(tenant)} and c.id = ${bind(caseId)}`,
  );
  const { version = 0, tasks = [], renamings = [] } = found ?? {};
  return { version, tasks: underPresentNames(tasks, renamings) };
}

/**
 * The messages that these tasks took and that are not on offer again already, oldest first. It stops
 * with the first that passes `mostBytes`, for which the kernel then has no room.
 */
export function readTakenMessages(
  client: Queryable,
  tenant: string,
  caseId: Id,
  taskIds: readonly Id[],
  mostBytes: number,
): Promise<DispatchRow[]> {
  return select<DispatchRow>(client, (bind) => {
    const ofCase = `tenant = ${bind(tenant)} and case_id = ${bind(caseId)}`;
    return `
      select id, version, live, message_id as "messageId", message, payload, kind, detail from (
        select *, sum(octet_length(payload::text)) over (order by id) - octet_length(payload::text) as before
        from waybill.dispatches d
        where ${ofCase} and not live and exists (
          select from jsonb_path_query(d.detail::jsonb, '$.decisions[*].taskIds[*]') taker
          where taker::bigint in (select unnest(${bind(taskIds)}::bigint[]))
        ) and id not in (
          select (detail ->> 'copyOf')::bigint from waybill.dispatches
          where ${ofCase} and detail -> 'copyOf' notnull
        )
      ) taken where before <= ${bind(mostBytes)} order by id`;
  });
}
