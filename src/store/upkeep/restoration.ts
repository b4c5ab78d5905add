import type { CaseAddress, Id, Time } from "../../kernel/rows.js";
import type { Queryable } from "../database.js";
import { caseWithId } from "../look-up.js";

export interface FoundCase {
  readonly tenant: string;
  readonly caseId: Id;
  readonly address: CaseAddress;
}

const ADDRESS = "json_build_object('type', c.type, 'key', c.key::json) as address";

/** A page of the cases that can move with no new input, or that have something to send. */
export async function readMovingCases(
  client: Queryable,
  wakesBy: Time,
  after: FoundCase | undefined,
  most: number,
): Promise<FoundCase[]> {
  const has = (table: string, condition: string) => `exists (
    select from waybill.${table}
    where tenant = c.tenant and case_id = c.id and live and ${condition} offset 0
  )`;
  const { rows } = await client.query<FoundCase>(
    `select tenant, id as "caseId", ${ADDRESS} from waybill.cases c
     where (tenant, id) > ($2, $3) and (
       wake_at <= $1 or ${has("tasks", "state in ('PLANNED', 'RUNNING')")} or ${has("deliveries", "true")}
     )
     order by tenant, id limit $4`,
    [wakesBy, after?.tenant ?? "", after?.caseId ?? 0, most],
  );
  return rows;
}

/** Cases whose rules have published a message that has yet to reach its own case. */
export async function readRelaying(client: Queryable, most: number): Promise<FoundCase[]> {
  const { rows } = await client.query<FoundCase>(
    `select f.tenant, f.case_id as "caseId", ${ADDRESS}
     from (
       select distinct tenant, case_id from waybill.frames
       where live and body::json ->> 'kind' in ('relay', 'forward') limit $1
     ) f, lateral (${caseWithId("type, key", "f.tenant", "f.case_id")}) c`,
    [most],
  );
  return rows;
}

/** The lost database has probably handed these webhooks, and the mail until now, to their cases. */
export async function markInboxRepeatRisk(client: Queryable): Promise<void> {
  await client.query(`
    update waybill.inbox set repeat_risk_ms = greatest(
      repeat_risk_ms, 0, extract(epoch from now() - least(due_at, first_tried_at)) * 1000
    )`);
  await client.query("update waybill.polls set restored_at = now()");
}

export async function countHeld(client: Queryable) {
  const { rows } = await client.query<{ deliveries: number; tasks: number }>(`
    select (select count(*) from waybill.deliveries where state = 'UNKNOWN') as deliveries,
      (select count(*) from waybill.tasks where held) as tasks`);
  return rows[0]!;
}

/** Positions after the backup's will be given out again, so every cursor must be refused. */
export async function renewEpoch(client: Queryable): Promise<void> {
  await client.query("update waybill.feed_head set epoch = default");
}

/** A dump holds no statistics, and PostgreSQL would take a while to gather them by itself. */
export async function analyseTables(client: Queryable): Promise<void> {
  const { rows } = await client.query<{ names: string }>(
    `select string_agg(format('%I.%I', schemaname, tablename), ', ') as names
     from pg_tables where schemaname = 'waybill'`,
  );
  await client.query(`analyze ${rows[0]!.names}`);
}
