import type { Id } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { select } from "./select.js";
import { seenAssignee, seesRow, WITH_CASE, type Seen } from "./tables.js";
import type { Viewer } from "./viewer.js";

export interface Load {
  readonly assignee: string | null;
  readonly role: string;
  readonly workflow: string;
  readonly step: string;
  readonly count: number;
  readonly overdue: number;
}

/** The open reviews and human tasks that the viewer sees. The largest groups come first. */
export function countWorkload(client: Queryable, viewer: Viewer, limit: number): Promise<Load[]> {
  return select(
    client,
    (bind) => `
      select ${seenAssignee(viewer, bind)} as assignee, r.role, r.detail ->> 'workflow' as workflow,
        r.step, count(*), count(*) filter (where r.overdue) as overdue
      from waybill.tasks r ${WITH_CASE}
      where r.tenant = ${bind(viewer.tenant)} and r.state in ('WAITING_INPUT', 'WAITING_REVIEW')
        and r.kind in ('HUMAN', 'REVIEW') and ${seesRow("tasks", viewer, bind)}
      group by 1, 2, 3, 4 order by count(*) desc, 1, 2, 3, 4 limit ${bind(limit)}`,
  );
}

export interface Rejection {
  readonly id: Id;
  readonly step: string;
  readonly branch: readonly string[] | null;
}

const MOST_REJECTIONS = 1000;

/** Newest first: those in the task's workflow from before it opened, unless accepted in a later round. */
export function readRejections(
  client: Queryable,
  tenant: string,
  { caseId, workflowId, id }: Seen<"tasks">,
): Promise<Rejection[]> {
  return select(
    client,
    (bind) => `
      with decided as materialized (
        select id, step, ended_at, detail -> 'branch' as branch,
          coalesce((detail -> 'branch')::jsonb - -1, '[]') as around,
          detail -> 'review' ->> 'decision' = 'REJECT' as rejected
        from waybill.tasks
        where tenant = ${bind(tenant)} and case_id = ${bind(caseId)}
          and workflow_id = ${bind(workflowId)} and kind = 'REVIEW' and state = 'SUCCEEDED'
          and id < ${bind(id)} and ended_at * 1000 <= ${bind(id)}
      )
      select id, step, branch from decided r
      where rejected and not exists (
        select from decided later
        where (later.step, later.around) = (r.step, r.around) and not later.rejected
          and later.id > r.id and later.id >= r.ended_at * 1000
      )
      order by ended_at desc, id desc limit ${MOST_REJECTIONS}`,
  );
}

export interface StepDoc {
  readonly definition: string;
  readonly step: string;
  readonly doc: string;
}

/** The `///` comments on the steps of a release's workflows and flows. */
export function readStepDocs(
  client: Queryable,
  tenant: string,
  release: number,
): Promise<StepDoc[]> {
  return select(
    client,
    (bind) => `
      select source ->> 'name' as definition, part ->> 'name' as step, part ->> 'doc' as doc
      from waybill.releases, json_array_elements(sources::json) source,
        json_array_elements(source -> 'parts') part
      where tenant = ${bind(tenant)} and number = ${bind(release)}
        and part ->> 'kind' = 'step' and part ->> 'doc' notnull`,
  );
}
