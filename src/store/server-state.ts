import type { Queryable } from "./database.js";

/** What a PostgreSQL server says of its place in its cluster. */
export interface ServerState {
  /** The same for a primary and all its standbys. */
  readonly system: string;
  /** Each promotion begins a higher one. */
  readonly timeline: number;
  readonly startedAt: string;
  readonly isStandby: boolean;
  readonly isWritable: boolean;
  /** Whether a commit waits for a standby. */
  readonly isSynchronous: boolean;
}

/**
 * SQL. After a promotion only the recovery's part of the control file has the new timeline. The next
 * checkpoint moves it to its own part, which is therefore read last.
 */
export const TIMELINE = `greatest(
  (pg_control_recovery()).min_recovery_end_timeline, (pg_control_checkpoint()).timeline_id
)`;

export async function readServerState(client: Queryable): Promise<ServerState> {
  const { rows } = await client.query<ServerState>(`
    select pg_is_in_recovery() as "isStandby",
      not current_setting('transaction_read_only')::boolean as "isWritable",
      not pg_is_in_recovery() and current_setting('synchronous_standby_names') <> ''
        and current_setting('synchronous_commit') <> 'local' as "isSynchronous",
      (pg_control_system()).system_identifier::text as system,
      ${TIMELINE} as timeline,
      extract(epoch from pg_postmaster_start_time())::text as "startedAt"`);
  return rows[0]!;
}

export function isSameServer(one: ServerState, other: ServerState): boolean {
  const fields = ["system", "timeline", "startedAt", "isWritable"] as const;
  return fields.every((field) => one[field] === other[field]);
}
