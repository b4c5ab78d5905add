import { randomInt } from "node:crypto";
import type { EventData } from "../../kernel/events.js";
import type { Database } from "../database.js";
import { lockTenant } from "../deploy/write-release.js";
import { TableVersionEntity } from "../entities/table-version.js";
import { inTransaction } from "../transaction.js";

/**
 * Puts a version in force, with its TABLE_LOADED event, and gives the id of that commit. It gives
 * nothing if another load or a deploy has come first.
 *
 * A commit that has read tables shares the tenant's row, and needs the stamp to be the one that it
 * read them under. So once this has committed, no transition that read an older version can.
 */
export function writeTableVersion(
  { pool, dataSource }: Database,
  loaded: Omit<TableVersionEntity, "loadedAt">,
): Promise<number | undefined> {
  const { tenant, name, version, release, rows, added, changed, removed, reason } = loaded;
  const restoredFrom = loaded.restoredFrom ?? undefined;
  const counts = { rows, added, changed, removed };
  const data: EventData["TABLE_LOADED"] = { table: name, version, ...counts, reason, restoredFrom };
  const insert = dataSource.manager
    .createQueryBuilder()
    .insert()
    .into(TableVersionEntity)
    .values({ ...loaded, loadedAt: () => "date_trunc('milliseconds', clock_timestamp())" });

  return inTransaction(pool, async (client) => {
    await lockTenant(client, tenant);
    const { rowCount } = await client.query(
      `update waybill.tenants set tables_stamp = $5 where tenant = $1 and release = $4 and $3 = (
         select coalesce(max(version), 0) + 1 from waybill.table_versions where tenant = $1 and name = $2
       )`,
      [tenant, name, version, release, randomInt(1, 2 ** 48)],
    );
    if (rowCount === 0) return undefined;
    await client.query(...insert.getQueryAndParameters());
    const told = await client.query<{ commitId: number }>(
      `with batch as (insert into waybill.commits default values returning id)
       insert into waybill.events (commit_id, n, tenant, kind, at, actor, data)
       select id, 1, tenant, 'TABLE_LOADED', extract(epoch from loaded_at) * 1000, loaded_by, $4
       from batch, waybill.table_versions where tenant = $1 and name = $2 and version = $3
       returning commit_id as "commitId"`,
      [tenant, name, version, JSON.stringify(data)],
    );
    return told.rows[0]!.commitId;
  });
}
