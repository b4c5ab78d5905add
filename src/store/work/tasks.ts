import type { CaseAddress, Execution, Id, Time } from "../../kernel/rows.js";
import type { Database } from "../database.js";
import { mostFactBytes } from "../facts/fact-sql.js";
import { caseWithId, rowNamedBy } from "../look-up.js";
import { isPaused } from "./pauses.js";
import { mostBytesOf } from "../stored-size.js";

const ADDRESS = "json_build_object('type', c.type, 'key', c.key::json) as address";

export interface PlannedTask {
  readonly id: Id;
  readonly caseId: Id;
  readonly release: number;
  readonly rank: number;
  readonly address: CaseAddress;
  readonly executions: readonly Execution[];
  /** For an external task, the most that its input and its case's facts can take. */
  readonly bytes: number;
}

export interface PlannedQuery {
  readonly tenant: string;
  readonly skill: string;
  readonly external: boolean;
  /** Only the tasks of these releases. */
  readonly releases?: readonly number[] | undefined;
  /** Leaves out the tasks with these ids. */
  readonly except?: readonly Id[];
  readonly limit: number;
}

/** A skill's ready tasks, the most urgent first. It leaves out those made before the time `from`. */
export function readPlannedTasks(
  database: Database,
  query: PlannedQuery,
  from: Time,
): Promise<PlannedTask[]> {
  const text = `
    select t.id, t.case_id as "caseId", t.release, t.rank, ${ADDRESS},
      coalesce(t.detail -> 'executions', '[]') as executions,
      case when $3 then ${mostBytesOf("t.input")} + ${mostFactBytes("c")} else 0 end as bytes
    from (
      select id, case_id, release, rank, detail, input from waybill.tasks
      where tenant = $1 and skill = $2 and state = 'PLANNED' and not paused and (kind = 'EXTERNAL') = $3
        and ($4::integer[] isnull or release = any ($4)) and id <> all ($5::bigint[])
        and id >= $7::bigint * 1000
        and not ${isPaused("$1", "SKILL", "$2")}
      order by rank, id limit $6
    ) t, lateral (${caseWithId("tenant, id, type, key, facts", "$1", "t.case_id")}) c`;
  const { tenant, skill, external, releases = null, except = [], limit } = query;
  const values = [tenant, skill, external, releases, except, limit, from];
  return database.run<PlannedTask>({ name: "waybill_planned", text }, values);
}

/** The attempts so far of each task that an external worker is running. */
export function readClaimedBy(database: Database, tenant: string, worker: string) {
  const text = `
    select detail -> 'executions' as executions from waybill.tasks
    where tenant = $1 and holds_slot and detail -> 'executions' -> -1 ->> 'worker' = $2`;
  const statement = { name: "waybill_claimed_by", text };
  return database.run<{ executions: Execution[] }>(statement, [tenant, worker]);
}

export interface OrphanedCase {
  readonly tenant: string;
  readonly address: CaseAddress;
  readonly workers: string[];
}

/**
 * Cases with attempts whose workers have gone. Without the `offset`, PostgreSQL would spare itself
 * the sort by reading all the tenant's tasks in the order of their cases.
 */
export async function readOrphans({ writePool }: Database, limit: number): Promise<OrphanedCase[]> {
  const { rows } = await writePool.query<OrphanedCase>(
    `select o.tenant, o.workers, ${ADDRESS}
     from waybill.tenants n, lateral (
       select tenant, case_id, array_agg(distinct worker) as workers from (
         select tenant, case_id, worker from waybill.tasks
         where tenant = n.tenant and state = 'RUNNING' and worker notnull
           and worker not in (select id from waybill.workers)
         offset 0
       ) lost
       group by tenant, case_id
     ) o, lateral (${caseWithId("type, key", "o.tenant", "o.case_id")}) c
     limit $1`,
    [limit],
  );
  return rows;
}

export interface TaskKey {
  readonly tenant: string;
  readonly caseId: Id;
  readonly taskId: Id;
}

/** The places in `tasks` of those that this worker is no longer running. */
export async function findLostLeases(
  { writePool }: Database,
  worker: string,
  tasks: readonly TaskKey[],
): Promise<number[]> {
  const { rows } = await writePool.query<{ ordinal: number }>(
    `select n - 1 as ordinal
     from unnest($2::text[], $3::bigint[], $4::bigint[]) with ordinality r (tenant, case_id, id, n)
     where $1 is distinct from (${rowNamedBy("worker", "tasks", "r")})`,
    [worker, ...(["tenant", "caseId", "taskId"] as const).map((key) => tasks.map((it) => it[key]))],
  );
  return rows.map(({ ordinal }) => ordinal);
}

/** Makes due the cases whose ready tasks would otherwise not be looked at for a while. */
export async function wakeReadyCases({ pool }: Database): Promise<void> {
  await pool.query(`
    with now as (select floor(extract(epoch from now()) * 1000)::bigint as ms)
    update waybill.cases set wake_at = (select ms from now)
    where (tenant, id) in (
      select tenant, id from waybill.cases
      where wake_at > (select ms from now) and (tenant, id) in (
        select tenant, case_id from waybill.tasks where state = 'PLANNED' and not paused and kind <> 'EXTERNAL'
      )
      for no key update skip locked
    )`);
}
