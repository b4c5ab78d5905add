import type { Database, Queryable } from "../database.js";
import { TIMELINE } from "../server-state.js";

/*
 * One row holds a fingerprint of where that row itself is stored. A copy of the row is stored
 * somewhere else, and so no longer matches:
 *
 * - A dump is loaded by a new transaction, and often into another table, database or cluster.
 * - Recovery from an archive and the promotion of a replica each begin a new timeline.
 *
 * A restart, crash recovery, freezing and `vacuum full` change none of these.
 */
function fingerprint(transaction: string, timeline = TIMELINE): string {
  return `concat_ws(' ',
    (pg_control_system()).system_identifier,
    ${timeline},
    (select oid from pg_database where datname = current_database()),
    'waybill.origin'::regclass::oid,
    ${transaction})`;
}

/** SQL: whether the database is a copy that nobody has yet made safe to serve. */
export const IS_RESTORED = `not exists (
  select from waybill.origin where fingerprint = ${fingerprint("origin.xmin")}
)`;

const NEW_FINGERPRINT = fingerprint("pg_current_xact_id()::xid");
const RECORDED_TIMELINE = "split_part(fingerprint, ' ', 2)";

export interface Origin {
  readonly fingerprint: string | null;
  readonly isRestored: boolean;
  /** Set if the only change is that a standby was promoted: the timeline that it had followed. */
  readonly promotedFrom: number | null;
  /** It counts as whole because a process accepted its promotion, and not by an operator's word. */
  readonly isAccepted: boolean;
  /** How much of the log the server had when its recovery ended, in bytes. A restart forgets it. */
  readonly replayedUpTo: number | null;
}

export async function readOrigin(database: Database): Promise<Origin> {
  // Recovery from an archive receives nothing from a primary.
  const text = `
    select ${IS_RESTORED} as "isRestored", (select fingerprint from waybill.origin),
      (select ${RECORDED_TIMELINE}::integer from waybill.origin
       where fingerprint = ${fingerprint("origin.xmin", RECORDED_TIMELINE)}
         and pg_last_wal_receive_lsn() notnull and not pg_is_in_recovery()) as "promotedFrom",
      exists (select from waybill.origin where is_accepted) as "isAccepted",
      (pg_last_wal_replay_lsn() - '0/0')::bigint as "replayedUpTo"`;
  return (await database.run<Origin>({ name: "waybill_origin", text }, []))[0]!;
}

/** Makes a promoted standby count as whole, unless its origin or its timeline is no longer as read. */
export async function acceptPromotion(client: Queryable, from: number, to: number): Promise<void> {
  await client.query(
    `update waybill.origin set fingerprint = ${NEW_FINGERPRINT}, is_accepted = true
     where fingerprint = ${fingerprint("origin.xmin", "$1::integer")} and ${TIMELINE} = $2`,
    [from, to],
  );
}

export async function revokePromotion(client: Queryable): Promise<void> {
  await client.query(
    "update waybill.origin set fingerprint = null, is_accepted = false where is_accepted",
  );
}

/** Makes the database count as restored, also where nothing else shows it. */
export async function forgetOrigin(client: Queryable): Promise<void> {
  await client.query("update waybill.origin set fingerprint = null");
}

export async function recordOrigin(client: Queryable): Promise<void> {
  await client.query(`
    insert into waybill.origin (fingerprint) values (${NEW_FINGERPRINT})
    on conflict (single) do update set fingerprint = excluded.fingerprint, is_accepted = false`);
}

/** A copy with no case and no webhook, such as one of a template, has nothing to repeat. */
export async function isUnused(client: Queryable): Promise<boolean> {
  const used = "select from waybill.cases union all select from waybill.inbox limit 1";
  return (await client.query(used)).rowCount === 0;
}
