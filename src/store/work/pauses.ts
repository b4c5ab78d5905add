import { randomUUID } from "node:crypto";
import type { EventData } from "../../kernel/events.js";
import { SCHEDULE_CASE } from "../../kernel/messages/address.js";
import type { Id, Pausable, Paused, Time } from "../../kernel/rows.js";
import type { Database, Queryable } from "../database.js";
import type { PauseEntity } from "../entities/admission.js";
import type { RowKey } from "../global-id.js";

export type StoredPause = PauseEntity;
export type PauseKey = Pick<StoredPause, "tenant" | "kind" | "target">;

/** The SQL of whether something is paused, from the SQL of its tenant and its name. */
export function isPaused(tenant: string, kind: PauseKey["kind"], target: string): string {
  return `exists (
    select from waybill.pauses p where (p.tenant, p.kind, p.target) = (${tenant}, '${kind}', ${target})
  )`;
}

const CHANGES = {
  PAUSED: `
    insert into waybill.pauses (tenant, kind, target, actor, at, reason, id)
    values ($1, $2, $3, $4, $5, $7, $8) on conflict do nothing`,
  UNPAUSED: "delete from waybill.pauses where (tenant, kind, target) = ($1, $2, $3)",
};

/** Pauses or unpauses, with the event, and gives the id of that commit. Nothing if it was so already. */
export async function writePause(
  { pool }: Database,
  change: keyof typeof CHANGES,
  { tenant, kind, target, actor, at, reason }: PauseKey & Paused,
): Promise<number | undefined> {
  const data: EventData[typeof change] = { kind, target, reason };
  const more = change === "PAUSED" ? [reason, randomUUID()] : [];
  const { rows } = await pool.query<{ id: number }>(
    `with changed as (${CHANGES[change]} returning id),
       batch as (insert into waybill.commits select from changed returning id)
     insert into waybill.events (commit_id, n, tenant, kind, at, actor, data)
     select id, 1, $1, '${change}', $5, $4, $6 from batch returning commit_id as id`,
    [tenant, kind, target, actor, at, JSON.stringify(data), ...more],
  );
  return rows[0]?.id;
}

export const IS_PAUSED_SCHEDULE = `type = '${SCHEDULE_CASE}' and facts ->> 'paused' notnull`;

/** Of skills, channels and schedules, oldest first. */
export async function readPauses(client: Queryable, tenant: string) {
  const { rows } = await client.query<Paused & { kind: Pausable; target: string }>(
    `select kind, target, reason, actor, at from waybill.pauses where tenant = $1
     union all
     select 'SCHEDULE', key::json ->> 0, p.*
     from waybill.cases, jsonb_to_record(nullif(facts -> 'paused', 'null')) p (reason text, actor text, at bigint)
     where tenant = $1 and ${IS_PAUSED_SCHEDULE}
     order by at`,
    [tenant],
  );
  return rows;
}

/** The tenant's paused skills, and those of these instances that are paused. */
export function readPausesOfWork(database: Database, tenant: string, processIds: readonly Id[]) {
  const text = `
    select target as skill, null as "caseId", null as id from waybill.pauses
    where tenant = $1 and kind = 'SKILL'
    union all select null, case_id, id from waybill.processes
    where tenant = $1 and id = any ($2) and ${IS_PAUSED_INSTANCE}`;
  type Found = { skill: string | null; caseId: Id | null; id: Id | null };
  return database.run<Found>({ name: "waybill_paused_work", text }, [tenant, processIds]);
}

/** The workers that have leased an attempt or a send of the instance, and may have yet to begin it. */
export async function readStartingWorkers(
  { pool }: Database,
  { tenant, caseId, id, pausedAt }: RowKey & { tenant: string; pausedAt: Time },
  silenceMs: number,
): Promise<string[]> {
  const { rows } = await pool.query<{ id: string }>(
    `select distinct w.id from waybill.workers w join (
       select worker, (detail -> 'executions' -> -1 ->> 'startedAt')::bigint as at from waybill.tasks
       where tenant = $1 and case_id = $2 and live and process_id = $3 and state = 'RUNNING'
       union all
       select (select holder from waybill.destinations where id = destination), $4
       from waybill.deliveries where tenant = $1 and case_id = $2 and live
         and detail ->> 'lease' notnull and (detail -> 'source' ->> 'processId')::bigint = $3
     ) leased on leased.worker = w.id
     where (w.offer ->> 'begunBefore')::bigint <= leased.at
       and w.heartbeat_at > now() - $5 * interval '1 ms'`,
    [tenant, caseId, id, pausedAt, silenceMs],
  );
  return rows.map(({ id }) => id);
}

/** The workers that may still lease, and have yet to hear of this pause. */
export async function readUnawareWorkers(
  { pool }: Database,
  { tenant, kind, target }: PauseKey,
  silenceMs: number,
): Promise<string[]> {
  const { rows } = await pool.query<{ id: string }>(
    `select w.id from waybill.workers w, waybill.pauses p
     where (p.tenant, p.kind, p.target) = ($1, $2, $3) and p.id <> all (coalesce(w.pauses, '{}'))
       and w.heartbeat_at > now() - $4 * interval '1 ms'`,
    [tenant, kind, target, silenceMs],
  );
  return rows.map(({ id }) => id);
}

export const IS_PAUSED_INSTANCE = "live and paused is not null";

/** Newest first. */
export async function findPausedInstances(client: Queryable, tenant: string, limit: number) {
  const { rows } = await client.query<RowKey>(
    `select id, case_id as "caseId" from waybill.processes
     where tenant = $1 and ${IS_PAUSED_INSTANCE} order by id desc limit $2`,
    [tenant, limit],
  );
  return rows;
}

export async function countPausedInstances(client: Queryable, tenant: string): Promise<number> {
  const text = `select count(*) from waybill.processes where tenant = $1 and ${IS_PAUSED_INSTANCE}`;
  return (await client.query<{ count: number }>(text, [tenant])).rows[0]!.count;
}
