import type { CaseAddress } from "../kernel/rows.js";
import type { Queryable } from "./database.js";

/*
 * Advisory locks, each held until its transaction ends. They are taken in the order deploy, case,
 * tenant, skill. These functions give the SQL of a lock's key from the SQL of its parts.
 */

export function caseLockKey(tenant: string, type: string, key: string): string {
  return `hashtextextended(${tenant} || ' ' || ${type} || ${key}, 1)`;
}

export function releaseLockKey(tenant: string): string {
  return `hashtextextended(${tenant}, 2)`;
}

export async function lockCase(
  client: Queryable,
  tenant: string,
  { type, key }: CaseAddress,
): Promise<void> {
  const lock = caseLockKey("$1::text", "$2::text", "$3::text");
  await client.query(`select pg_advisory_xact_lock(${lock})`, [tenant, type, JSON.stringify(key)]);
}

/** Says for each case whether it got the lock. */
export async function tryLockCases(
  client: Queryable,
  cases: readonly { tenant: string; address: CaseAddress }[],
): Promise<boolean[]> {
  const { rows } = await client.query<{ locked: boolean }>(
    `select pg_try_advisory_xact_lock(${caseLockKey("tenant", "type", "key")}) as locked
     from unnest($1::text[], $2::text[], $3::text[]) wanted (tenant, type, key)`,
    [
      cases.map(({ tenant }) => tenant),
      cases.map(({ address }) => address.type),
      cases.map(({ address }) => JSON.stringify(address.key)),
    ],
  );
  return rows.map(({ locked }) => locked);
}

/** Keeps the release in force as it is, and no commit waits for it. */
export async function lockDeploys(client: Queryable, tenant: string): Promise<void> {
  await client.query("select pg_advisory_xact_lock(hashtextextended('deploy ' || $1, 4))", [
    tenant,
  ]);
}

/**
 * A deploy takes this before it updates the tenant's row. Commits share that row, and PostgreSQL
 * lets new sharers of a row overtake an update for ever; an advisory lock has a fair queue.
 */
export async function lockRelease(client: Queryable, tenant: string): Promise<void> {
  await client.query(`select pg_advisory_xact_lock(${releaseLockKey("$1::text")})`, [tenant]);
}

/** Waits for a deploy that is under way, and keeps the next one out, and gives the release in force. */
export async function shareRelease(client: Queryable, tenant: string): Promise<number> {
  const { rows } = await client.query<{ release: number }>(
    `select release from waybill.tenants, pg_advisory_xact_lock_shared(${releaseLockKey("$1::text")})
     where tenant = $1 for share of tenants`,
    [tenant],
  );
  return rows[0]?.release ?? 0;
}

/** Two that pruned the cases of one commit at once would each leave the commit to the other. */
export async function lockPruning(client: Queryable): Promise<void> {
  await client.query("select pg_advisory_xact_lock(hashtextextended('prune', 4))");
}

export async function lockSkill(client: Queryable, tenant: string, skill: string): Promise<void> {
  await client.query("select pg_advisory_xact_lock(hashtextextended($1, 3))", [
    `${tenant} ${skill}`,
  ]);
}
