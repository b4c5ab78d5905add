import type { Database } from "../database.js";

/** A snapshot that is so many transactions old keeps enough dead rows to slow the queues. */
const OLD_SNAPSHOT_AGE = 2000;

/** A vacuum has a snapshot too, but keeps no rows. A standby keeps them by its sender or its slot. */
const IS_HELD = {
  name: "waybill_held_snapshot",
  text: `
    select exists (
      select from pg_stat_activity
      where coalesce(datname = current_database(), true)
        and greatest(age(backend_xmin), age(backend_xid)) > ${OLD_SNAPSHOT_AGE}
        and pid not in (select pid from pg_stat_progress_vacuum)
      union all
      select from pg_replication_slots where age(xmin) > ${OLD_SNAPSHOT_AGE}
    ) as "isHeld"`,
};

/** Whether something, such as `pg_dump`, keeps PostgreSQL from removing dead rows. */
export async function isSnapshotHeld(database: Database): Promise<boolean> {
  const [found] = await database.run<{ isHeld: boolean }>(IS_HELD, []);
  return found!.isHeld;
}
