import type { Database } from "../database.js";
import type { FormatKind } from "../formats.js";
import type { PauseKey, StoredPause } from "./pauses.js";

/** What a worker can run: the names in its configuration, and the formats of its build. */
export interface Offer {
  readonly handlers: readonly string[];
  readonly models: readonly string[];
  readonly tenants?: readonly string[] | undefined;
  /** When it registered, by the database's clock. */
  readonly since?: number;
  /** Every attempt and send that it decided on before this time has begun, or never will. */
  readonly begunBefore?: number;
  readonly formats?: Readonly<Record<FormatKind, number>>;
}

export interface WorkerReport {
  readonly id: string;
  readonly poolId: string | null;
  readonly offer: Offer;
  readonly hasRoom: boolean;
}

export interface StoredWorker extends WorkerReport {
  /** Exact, as text. It is only ever compared for equality, since a clock may jump. */
  readonly heartbeatAt: string;
  readonly silentMs: number;
  /** The session of its last heartbeat has ended, as it does at once when its process dies. */
  readonly isDisconnected: boolean;
}

function valuesOf({ id, poolId, offer, hasRoom }: WorkerReport): unknown[] {
  return [id, poolId, JSON.stringify(offer), hasRoom];
}

export async function addWorker({ writePool }: Database, report: WorkerReport): Promise<void> {
  await writePool.query(
    `insert into waybill.workers (id, pool_id, offer, has_room) values ($1, $2, $3, $4)
     on conflict do nothing`,
    valuesOf(report),
  );
}

/** Gives the pauses that are in force, or nothing if the worker has been reaped. */
export async function writeHeartbeat(
  database: Database,
  report: WorkerReport,
  knownPauses: readonly string[],
): Promise<(PauseKey & { id: string })[] | undefined> {
  const text = `
    update waybill.workers set pool_id = $2, offer = $3, has_room = $4, pauses = $5,
      heartbeat_at = now(), session_pid = pg_backend_pid()
    where id = $1 returning (
      select coalesce(json_agg(p), '[]') from (select tenant, kind, target, id from waybill.pauses) p
    ) as pauses`;
  const statement = { name: "waybill_heartbeat", text };
  const values = [...valuesOf(report), knownPauses];
  return (await database.run<{ pauses: StoredPause[] }>(statement, values))[0]?.pauses;
}

export function readWorkers(database: Database): Promise<StoredWorker[]> {
  const text = `
    select id, pool_id as "poolId", offer, has_room as "hasRoom",
      extract(epoch from heartbeat_at)::text as "heartbeatAt",
      (extract(epoch from now() - heartbeat_at) * 1000)::bigint as "silentMs",
      session_pid notnull and heartbeat_at < now() - interval '1 s'
        and not exists (select from pg_stat_activity where pid = session_pid) as "isDisconnected"
    from waybill.workers`;
  return database.run<StoredWorker>({ name: "waybill_workers", text }, []);
}

/** Removes these workers and unlocks their jobs. One that has beaten since `heartbeatAt` stays. */
export async function removeWorkers(
  { writePool }: Database,
  workers: readonly { id: string; heartbeatAt?: string }[],
): Promise<void> {
  await writePool.query(
    `with gone as (
       delete from waybill.workers w using unnest($1::text[], $2::numeric[]) r (id, heartbeat)
       where w.id = r.id and coalesce(extract(epoch from w.heartbeat_at) = r.heartbeat, true)
       returning pool_id
     )
     select graphile_worker.force_unlock_workers(array(select pool_id from gone))`,
    [workers.map(({ id }) => id), workers.map(({ heartbeatAt }) => heartbeatAt)],
  );
}
