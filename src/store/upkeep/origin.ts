import type { Queryable } from "../database.js";

/*
 * One row holds a fingerprint of where that row itself is stored. A copy of the row is stored
 * somewhere else, and so no longer matches:
 *
 * - A dump is loaded by a new transaction, and often into another table, database or cluster.
 * - Recovery from an archive and the promotion of a replica each begin a new timeline. Until the
 *   next checkpoint, only the recovery's part of the control file has it.
 *
 * A restart, crash recovery, freezing and `vacuum full` change none of these.
 */
function fingerprint(transaction: string): string {
  return `concat_ws(' ',
    (pg_control_system()).system_identifier,
    greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline),
    (select oid from pg_database where datname = current_database()),
    'waybill.origin'::regclass::oid,
    ${transaction})`;
}

/** SQL: whether the database is a copy that nobody has yet made safe to serve. */
export const IS_RESTORED = `not exists (
  select from waybill.origin where fingerprint = ${fingerprint("origin.xmin")}
)`;

export async function isRestored(client: Queryable): Promise<boolean> {
  return (await client.query(`select where ${IS_RESTORED}`)).rowCount === 1;
}

/** Makes the database count as restored, also where nothing else shows it. */
export async function forgetOrigin(client: Queryable): Promise<void> {
  await client.query("update waybill.origin set fingerprint = null");
}

export async function recordOrigin(client: Queryable): Promise<void> {
  await client.query(`
    insert into waybill.origin (fingerprint) values (${fingerprint("pg_current_xact_id()::xid")})
    on conflict (single) do update set fingerprint = excluded.fingerprint`);
}

/** A copy with no case and no webhook, such as one of a template, has nothing to repeat. */
export async function isUnused(client: Queryable): Promise<boolean> {
  const used = "select from waybill.cases union all select from waybill.inbox limit 1";
  return (await client.query(used)).rowCount === 0;
}
