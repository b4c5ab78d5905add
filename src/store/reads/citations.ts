import type { Fields } from "../../values/value.js";
import type { Queryable } from "../database.js";
import { caseWithId } from "../look-up.js";
import { seenCaseColumns, type SeenCase } from "./cases.js";
import { anyOf, select, type Bind } from "./select.js";
import { WITH_CASE } from "./tables.js";
import { citation } from "./tenures.js";
import { seesCase, seesComment, seesWork, type Viewer } from "./viewer.js";

export interface EvidenceReader extends Viewer {
  readonly subject: string;
  readonly party: string | null;
  /** Also sees the external tasks that it has claimed. */
  readonly works: boolean;
}

const STORED_AT = "extract(epoch from e.stored_at) * 1000";

/** Those of the files that exist and that the reader stored, or that a task or a comment which they see cites. */
export async function readSeenEvidence(
  client: Queryable,
  reader: EvidenceReader,
  ids: readonly string[],
): Promise<string[]> {
  const rows = await select<{ id: string }>(client, (bind) => {
    const isOwn = `e.stored_by = ${bind(reader.subject)} and e.party is not distinct from ${bind(reader.party)}`;
    const isCited = `exists (
      select from waybill.tasks r ${WITH_CASE}
      where ${mentions("r", "detail", "e.tenant", "array[e.id]")}
        and (r.detail -> 'evidence')::jsonb ? e.id
        and ${anyOf([seesWork(reader, bind, citation(STORED_AT)), claimedBy(reader, bind)])}
      offset 0
    )`;
    const isAttached = `exists (
      select from (select e.tenant, e.id) file, lateral (
        select from waybill.events e join waybill.cases c on c.tenant = e.tenant and c.id = e.case_id
        where ${commentMentions("e", "file.tenant", "array[file.id]")}
          and (e.data -> 'evidence')::jsonb ? file.id and ${seesComment(reader, bind)}
        offset 0
      ) seen
    )`;
    return `
      select id from waybill.evidence e
      where tenant = ${bind(reader.tenant)} and id = any(${bind(ids)})
        and ${anyOf([String(reader.readsAll), isOwn, isCited, isAttached])}`;
  });
  return rows.map(({ id }) => id);
}

/**
 * The cases whose facts mention one of the files and that the reader sees, or has a running task on.
 * `workingFor` has the roles of those tasks.
 */
export function readCasesMentioning(
  client: Queryable,
  reader: EvidenceReader,
  ids: readonly string[],
): Promise<(SeenCase & { facts: Fields; workingFor: string[] })[]> {
  return select(
    client,
    (bind) => `
      select ${seenCaseColumns(reader, bind)}, work.roles as "workingFor"
      from (${casesMentioning(bind(reader.tenant), `${bind(ids)}::text[]`)}) mentioning, lateral (
        ${caseWithId("*", bind(reader.tenant), "mentioning.id")}
      ) c, lateral (
        select coalesce(array_agg(distinct r.role), '{}') as roles from waybill.tasks r
        where r.tenant = c.tenant and r.case_id = c.id and r.live and r.state = 'RUNNING'
          and ${claimedBy(reader, bind)}
      ) work
      where ${seesCase(reader, bind)} or cardinality(work.roles) > 0`,
  );
}

/** SQL: the `id` of each case whose facts mention one of the files. */
export function casesMentioning(tenant: string, ids: string): string {
  return `select c.id from waybill.cases c where ${mentions("c", "facts", tenant, ids)}
    union select p.case_id from waybill.fact_parts p where ${mentions("p", "facts", tenant, ids)}`;
}

/**
 * In the words of the partial indexes that answer it. Unlike "=", this test of the tenant cannot
 * tempt a planner with no statistics to read all the tenant's rows by another index.
 */
export function mentions(row: string, column: string, tenant: string, ids: string): string {
  const text = `${row}.${column}::text`;
  return `${row}.tenant is not distinct from ${tenant} and strpos(${text}, '"ev_') > 0
    and waybill.evidence_ids(${text}) && ${ids} collate "default"`;
}

export function commentMentions(event: string, tenant: string, ids: string): string {
  return `${event}.kind = 'COMMENT_ADDED' and ${mentions(event, "data", tenant, ids)}`;
}

function claimedBy({ works, subject }: EvidenceReader, bind: Bind): string {
  if (!works) return "false";
  const claim = bind(JSON.stringify([{ worker: subject }]));
  return `r.kind = 'EXTERNAL' and (r.detail -> 'executions')::jsonb @> ${claim}`;
}
