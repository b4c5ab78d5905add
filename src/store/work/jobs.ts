import type { Command } from "../../kernel/commands.js";
import type { Time } from "../../kernel/rows.js";
import { jobSpec } from "../cases/commit-parts.js";
import type { Database } from "../database.js";
import type { FormatKind } from "../formats.js";

/** The identifier of a job that any worker may take. */
export const ANY_WORKER = "run";

export function jobFor(workerId: string): string {
  return `${ANY_WORKER}:${workerId}`;
}

/** The identifier of a job that only the workers which read this format take. */
export function jobForFormat({ kind, format }: { kind: FormatKind; format: number }): string {
  return `${FOR_FORMAT}${kind}${format}`;
}

const FOR_FORMAT = `${ANY_WORKER}@`;

/** A job's payload. It wakes its case, unless it brings a command from an older worker. */
export type CaseJob = readonly [
  tenant: string,
  type: string,
  key: readonly string[],
  command?: Command | null,
];

export async function addJob(database: Database, identifier: string, job: CaseJob): Promise<void> {
  const text = "select from graphile_worker.add_job($1, $2)";
  await database.writePool.query(text, [identifier, JSON.stringify(job)]);
}

/** How long a job has to reach its case before another is made. */
const JOB_GRACE_MS = 10_000;
/** Due cases wait in their index, where tenants take turns, rather than in a long queue of jobs. */
const WAITING_JOBS = 1000;
const CASES_PER_TENANT = 500;

export interface NextWake {
  /** The database's clock. */
  readonly now: Time;
  readonly wakeAt: Time | null;
}

const NOW = "floor(extract(epoch from statement_timestamp()) * 1000)::bigint";

/** It leaves out the wakes before `from`, and those that are more than `aheadMs` away. */
export async function readNextWake(database: Database, from = 0, aheadMs = 0): Promise<NextWake> {
  const text = `
    select ${NOW} as now, min((
      select wake_at from waybill.cases c
      where c.tenant = t.tenant and wake_at between $1 and ${NOW} + $2 order by wake_at limit 1
    )) as "wakeAt"
    from waybill.tenants t`;
  const [next] = await database.run<NextWake>({ name: "waybill_next_wake", text }, [from, aheadMs]);
  return next as NextWake;
}

/**
 * Turns the cases that have been due since `from` into jobs, and gives the id of the last, if any. It
 * waits for no lock, so it cannot deadlock. Jobs are taken oldest first, so it looks for those that
 * wait only near and after `knownJob`, and passes no dead rows before that.
 */
export async function scheduleDueCases(
  database: Database,
  { from, now, knownJob }: { from: Time; now: Time; knownJob: number },
): Promise<number | undefined> {
  const text = `
    with due as materialized (
      select c.* from waybill.tenants t, lateral (
        select ctid as row_id from waybill.cases
        where tenant = t.tenant and wake_at between $2 and $1
        order by wake_at limit ${CASES_PER_TENANT}
        for no key update skip locked
      ) c
      where not exists (
        select from graphile_worker.jobs
        where id > $3::bigint - ${WAITING_JOBS + CASES_PER_TENANT} and locked_at isnull and run_at <= now()
          and not starts_with(task_identifier, '${FOR_FORMAT}')
        offset ${WAITING_JOBS}
      )
    ), put_off as (
      update waybill.cases c set wake_at = $1::bigint + ${JOB_GRACE_MS}
      from due where c.ctid = due.row_id
      returning json_build_array(c.tenant, c.type, c.key::json) as payload
    )
    select max(job.id) as id from (
      select array_agg(${jobSpec(`'${ANY_WORKER}'`, "payload")}) as specs from put_off
      having count(*) > 0
    ) wanted, graphile_worker.add_jobs(specs) job`;
  const [added] = await database.run<{ id: number | null }>({ name: "waybill_schedule", text }, [
    now,
    from,
    knownJob,
  ]);
  return added?.id ?? undefined;
}

/** After the clock has gone back: makes due the cases that were last written in its future. */
export async function wakeCasesAhead({ pool }: Database, now: Time): Promise<void> {
  await pool.query(
    `update waybill.cases set wake_at = $1 where (tenant, id) in (
       select tenant, id from waybill.cases where wake_at > $1 and (ledger ->> 'at')::bigint > $1
       for no key update skip locked
     )`,
    [now],
  );
}

export async function unlockJobs({ jobPool }: Database, poolIds: readonly string[]): Promise<void> {
  await jobPool.query("select graphile_worker.force_unlock_workers($1)", [poolIds]);
}

/**
 * Drops the jobs meant for workers that have gone, since their cases have a `wake_at`, and brings
 * back those that were added while the clock was ahead.
 *
 * Each call that adds jobs uses up a value of a 32-bit sequence, so that is wound back long before
 * it runs out. Only a private table says which values are in use.
 */
export async function tidyJobs({ jobPool }: Database): Promise<void> {
  await jobPool.query(`
    select count(*) from graphile_worker.complete_jobs(array(
      select id from graphile_worker.jobs
      where starts_with(task_identifier, '${jobFor("")}')
        and task_identifier not in (select '${jobFor("")}' || id from waybill.workers)
    ));
    select count(*) from graphile_worker.reschedule_jobs(
      array(select id from graphile_worker.jobs where run_at > clock_timestamp()), run_at => now()
    );
    select setval('graphile_worker.tasks_id_seq', free.id)
    from graphile_worker.tasks_id_seq, lateral (
      select id from (
        select id, lead(id, 1, ${2 ** 31 - 1}) over (order by id) - id as room
        from (select id from graphile_worker._private_tasks union select 1) used
      ) gaps order by room desc limit 1
    ) free
    where last_value > ${2 ** 31 - 2 ** 26}`);
}
