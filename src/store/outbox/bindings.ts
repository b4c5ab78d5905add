import type pg from "pg";
import type { Database, Queryable } from "../database.js";
import { BindingEntity } from "../entities/outbox.js";
import { setPolled } from "../inbox/polls.js";
import { inTransaction } from "../transaction.js";

/** One version of a channel's binding. It never changes. */
export type Binding = Readonly<
  Pick<BindingEntity, "channel" | "version" | "connector" | "settings">
>;

export interface NewBinding extends Omit<Binding, "version"> {
  readonly tenant: string;
  readonly actor: string;
  /** Equal for the versions that lead to the same place, whose commands stay in one order. */
  readonly place: string;
  readonly isPolled?: boolean;
}

/** With no version, the one in force. */
export async function readBinding(
  pool: Queryable,
  tenant: string,
  channel: string,
  version?: number,
): Promise<Binding | undefined> {
  const { rows } = await pool.query<Binding>(
    `select channel, version, connector, settings from waybill.bindings
     where tenant = $1 and channel = $2 and version = coalesce($3, version)
     order by version desc limit 1`,
    [tenant, channel, version],
  );
  return rows[0];
}

/** Those in force. */
export function listBindings({ dataSource }: Database, tenant: string): Promise<Binding[]> {
  return dataSource.manager
    .createQueryBuilder(BindingEntity, "binding")
    .distinctOn(["binding.channel"])
    .where({ tenant })
    .orderBy({ "binding.channel": "ASC", "binding.version": "DESC" })
    .getMany();
}

/** Makes a new version, unless it would be the same as the one in force. */
export function writeBinding(pool: pg.Pool, binding: NewBinding): Promise<Binding> {
  const { tenant, channel, connector, settings, place, actor, isPolled = false } = binding;
  return inTransaction(pool, async (client) => {
    await client.query("select pg_advisory_xact_lock(hashtextextended($1, 7))", [
      `${tenant} ${channel}`,
    ]);
    const { rowCount } = await client.query(
      `with earlier as (select * from waybill.bindings where tenant = $1 and channel = $2),
       next as (select coalesce(max(version), 0) + 1 as version from earlier),
       woken as (
         insert into waybill.arrivals (destination, tenant, channel)
         select id, tenant, channel from waybill.destinations
         where tenant = $1 and channel = $2 and not exists (select from earlier)
       )
       insert into waybill.bindings
         (tenant, channel, version, connector, settings, place, route, bound_by)
       select $1, $2, version, $3, $4::json, $5,
         coalesce((select min(route) from earlier where place = $5), version), $6
       from next where not exists (
         select from earlier
         where version = next.version - 1 and connector = $3 and settings::jsonb = $4::json::jsonb
       )`,
      [tenant, channel, connector, JSON.stringify(settings), place, actor],
    );
    if (rowCount) await setPolled(client, tenant, channel, isPolled);
    return (await readBinding(client, tenant, channel)) as Binding;
  });
}
