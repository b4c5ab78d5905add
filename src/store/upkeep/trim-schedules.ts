import type pg from "pg";
import type { Id, Time } from "../../kernel/rows.js";
import { readSchedulesInForce } from "../deploy/schedules-in-force.js";
import { CASE_FORMAT } from "../formats.js";
import { caseAt } from "../look-up.js";
import { inTransaction } from "../transaction.js";
import { deleteWithEvents } from "./delete-cases.js";

const EVENTS_AT_ONCE = 2000;

/**
 * Takes whole commits from the start, and never the last one, whose events carry the case's stamp.
 * A process that has a version from before the cut finds no event for it, and loads the case afresh.
 */
const OLD_HISTORY = `
  cut as materialized (
    select max(commit_id) as commit_id from (
      select commit_id, at from waybill.events
      where tenant = $1 and case_id = $2 and commit_id < (
        select max(commit_id) from waybill.events where tenant = $1 and case_id = $2
      )
      order by commit_id limit ${EVENTS_AT_ONCE}
    ) oldest
    where at < $3 and (select position from waybill.commits where id = commit_id) notnull
  ), events as (
    delete from waybill.events
    where tenant = $1 and case_id = $2 and commit_id <= (table cut)
    returning *
  ), ${["alerts", "frames"].map(deleteEnded).join(", ")},
  gone as (select where false)`;

function deleteEnded(table: string): string {
  return `${table} as (
    delete from waybill.${table}
    where tenant = $1 and case_id = $2 and not live and version <= (select max(version) from events)
  )`;
}

/** A schedule's case never finishes, so its history is cut instead. Says how many events went. */
export async function trimSchedules(pool: pg.Pool, tenant: string, before: Time): Promise<number> {
  let total = 0;
  for (const { type, key } of await readSchedulesInForce(pool, tenant)) {
    const { rows } = await pool.query<{ id: Id }>(
      `select id from (${caseAt("id, format", "$1", "$2", "$3")}) c where format <= ${CASE_FORMAT}`,
      [tenant, type, JSON.stringify(key)],
    );
    for (const { id } of rows) {
      for (let events = Infinity; events > 0; total += events) {
        ({ events } = await inTransaction(pool, (client) =>
          deleteWithEvents(client, tenant, OLD_HISTORY, [id, before]),
        ));
      }
    }
  }
  return total;
}
