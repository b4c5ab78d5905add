import type { Queryable } from "../database.js";

/** A provider's token, encrypted. Its name derives from the secret that it was obtained with. */
export interface TokenKey {
  readonly tenant: string;
  readonly name: string;
}

export interface StoredToken {
  /** Counts renewals. */
  readonly version: number;
  readonly sealed: Buffer | null;
}

export async function readToken(pool: Queryable, { tenant, name }: TokenKey): Promise<StoredToken> {
  const { rows } = await pool.query<StoredToken>(
    "select version, sealed from waybill.provider_tokens where tenant = $1 and name = $2",
    [tenant, name],
  );
  return rows[0] ?? { version: 0, sealed: null };
}

/** False if another is renewing that version, or already has. */
export async function leaseRenewal(
  pool: Queryable,
  { tenant, name }: TokenKey,
  version: number,
  leaseMs: number,
): Promise<boolean> {
  const { rowCount } = await pool.query(
    `insert into waybill.provider_tokens as t (tenant, name, version, renewing_until)
     values ($1, $2, $3, now() + $4 * interval '1 ms')
     on conflict (tenant, name) do update set renewing_until = excluded.renewing_until
     where t.version = $3 and t.renewing_until <= now()`,
    [tenant, name, version, leaseMs],
  );
  return rowCount === 1;
}

/** With no new token, it only gives up the lease. */
export async function endRenewal(
  pool: Queryable,
  { tenant, name }: TokenKey,
  version: number,
  sealed: Buffer | null,
): Promise<void> {
  await pool.query(
    `update waybill.provider_tokens
     set renewing_until = now(), sealed = coalesce($4::bytea, sealed),
       version = version + ($4 notnull)::integer
     where tenant = $1 and name = $2 and version = $3`,
    [tenant, name, version, sealed],
  );
}
