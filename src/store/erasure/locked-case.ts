import type { EventData } from "../../kernel/events.js";
import type {
  CaseAddress,
  CaseRow,
  DispatchRow,
  Id,
  Time,
  WorkflowRow,
} from "../../kernel/rows.js";
import { newStamp } from "../cases/case-write.js";
import type { Queryable } from "../database.js";
import { wholeFacts } from "../facts/fact-sql.js";
import { ERASURE_HINT, FEED_CHANNEL } from "../feed/sequence.js";
import { CASE_FORMAT, NewerFormat } from "../formats.js";
import { lockCase } from "../locks.js";
import { caseAt } from "../look-up.js";

export interface LockedCase {
  readonly tenant: string;
  readonly row: CaseRow;
  readonly stamp: number;
}

/** Takes the case's lock until the transaction ends. Undefined if there is no such case. */
export async function lockAndRead(
  client: Queryable,
  tenant: string,
  { type, key }: CaseAddress,
): Promise<LockedCase | undefined> {
  await lockCase(client, tenant, { type, key });
  const { rows } = await client.query<CaseRow & { stamp: number; format: number }>(
    caseAt(`id, version, ${wholeFacts("cases")} as facts, ledger, stamp, format`, "$1", "$2", "$3"),
    [tenant, type, JSON.stringify(key)],
  );
  if (!rows[0]) return undefined;
  const { stamp, format, ...row } = rows[0];
  if (format > CASE_FORMAT) throw new NewerFormat("case", format, "This case");
  return { tenant, stamp, row: { ...row, type, key } };
}

export async function readLiveWorkflows(client: Queryable, { tenant, row }: LockedCase) {
  const { rows } = await client.query<Pick<WorkflowRow, "id" | "release" | "workflow">>(
    "select id, release, workflow from waybill.workflows where tenant = $1 and case_id = $2 and live",
    [tenant, row.id],
  );
  return rows;
}

/** What a router did with one post or album. */
export interface RouterRun {
  readonly live: boolean;
  /** Of its workflow instance, and of its posts. */
  readonly ids: readonly Id[];
  readonly ledTo: readonly (Pick<DispatchRow["detail"], "ledToCase" | "alsoLedTo"> | null)[];
}

/** A run that has ended no longer names its posts, but they ended in the same version of the case. */
export async function readRouterRuns(client: Queryable, { tenant, row }: LockedCase) {
  const ledTo = (noted: string) =>
    `json_build_object('ledToCase', ${noted} -> 'ledToCase', 'alsoLedTo', ${noted} -> 'alsoLedTo')`;
  const { rows } = await client.query<RouterRun>(
    `select true as live, (progress -> 'routing' -> 'posts')::jsonb || to_jsonb(id) as ids,
       json_build_array(${ledTo("progress -> 'routing'")}) as "ledTo"
     from waybill.workflows where tenant = $1 and case_id = $2 and live
     union all
     select false, jsonb_agg(id), json_agg(led_to) from (
       select id, version, null::json as led_to from waybill.workflows
       where tenant = $1 and case_id = $2 and not live
       union all
       select id, version, ${ledTo("detail")} from waybill.dispatches
       where tenant = $1 and case_id = $2 and not live
     ) ended group by version`,
    [tenant, row.id],
  );
  return rows;
}

/** The tables in which the case has a live row. A kept message does not count. */
export async function readOpenTables(client: Queryable, { tenant, row }: LockedCase) {
  const { rows } = await client.query<{ name: "processes" | "deliveries" | "alerts" | "frames" }>(
    ["processes", "deliveries", "alerts", "frames"]
      .map(
        (name) => `select '${name}' as name where exists (
          select from waybill.${name} where tenant = $1 and case_id = $2 and live
            ${name === "frames" ? "and body::json ->> 'forgetAt' isnull" : ""}
        )`,
      )
      .join(" union all "),
    [tenant, row.id],
  );
  return rows.map(({ name }) => name);
}

export interface ErasureRecord {
  readonly actor: string;
  readonly at: Time;
  readonly data: EventData["CASE_ERASED"];
}

/**
 * Gives the case its next version, with the event that tells of it. Gives the commit's id. All its
 * facts go in its row, until one of them next changes.
 */
export async function writeErasedCase(
  client: Queryable,
  tenant: string,
  row: CaseRow,
  record: ErasureRecord,
): Promise<number> {
  const stamp = newStamp();
  await client.query(
    `with parts as (delete from waybill.fact_parts where tenant = $1 and case_id = $2)
     update waybill.cases set version = $3, stamp = $4, format = ${CASE_FORMAT}, facts = $5, ledger = $6
     where tenant = $1 and id = $2`,
    [tenant, row.id, row.version, stamp, JSON.stringify(row.facts), JSON.stringify(row.ledger)],
  );
  await announceErasure(client, row.id);
  return writeErasureEvent(client, tenant, record, { ...row, stamp });
}

/** Without a case, the event is the tenant's, and so outlasts the case that it tells of. */
export async function writeErasureEvent(
  client: Queryable,
  tenant: string,
  { actor, at, data }: ErasureRecord,
  of?: CaseRow & { readonly stamp: number },
): Promise<number> {
  const { rows } = await client.query<{ id: number }>(
    `with batch as (insert into waybill.commits default values returning id)
     insert into waybill.events
       (commit_id, n, tenant, kind, at, actor, data, case_id, case_type, version, case_stamp)
     select id, 1, $1, 'CASE_ERASED', $2, $3, $4, $5, $6, $7, $8 from batch
     returning commit_id as id`,
    [tenant, at, actor, JSON.stringify(data), of?.id, of?.type, of?.version, of?.stamp],
  );
  return rows[0]!.id;
}

/** As the transaction commits, every process drops the case from its cache. */
export async function announceErasure(client: Queryable, caseId: Id): Promise<void> {
  await client.query("select pg_notify($1, $2)", [FEED_CHANNEL, `${ERASURE_HINT}${caseId}`]);
}
