import type { Queryable } from "../database.js";
import type { Binding } from "./bindings.js";

/** The bindings in force that name a refresh token, of every tenant. */
export async function readRenewable(pool: Queryable): Promise<(Binding & { tenant: string })[]> {
  const { rows } = await pool.query<Binding & { tenant: string }>(
    `select * from (
       select distinct on (tenant, channel) tenant, channel, version, connector, settings
       from waybill.bindings order by tenant, channel, version desc
     ) in_force
     where settings ->> 'refreshTokenSecret' is not null`,
  );
  return rows;
}
