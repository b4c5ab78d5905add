import { createHash, randomBytes } from "node:crypto";
import { isInstantMs } from "../values/instant.js";
import { Refusal } from "../values/refusal.js";
import { didYouMean } from "../values/suggest.js";
import { normalText, quote } from "../values/text.js";
import type { Database, Queryable } from "./database.js";
import { columnsOf, selectList } from "./entities/columns.js";
import { ApiKeyEntity } from "./entities/tenant.js";

export const GRANTS = ["read", "publish", "work", "deploy", "data", "operate", "admin"] as const;

export type Grant = (typeof GRANTS)[number];

export type KeyState = "ACTIVE" | "EXPIRED" | "REVOKED";

export type StoredKey = Omit<ApiKeyEntity, "hash"> & { readonly state: KeyState };

export interface KeyRequest {
  readonly tenant: string;
  readonly subject: string;
  readonly grants?: readonly string[] | null | undefined;
  readonly roles?: readonly string[] | null | undefined;
  readonly party?: string | null | undefined;
  readonly parties?: readonly string[] | null | undefined;
  readonly expiresAt?: Date | null | undefined;
}

const PREFIX = "wb_";
const MOST_PARTIES = 1000;
/** By the database's clock, so that a key expires on every server at once. */
const STATE = `case when k.revoked_at is not null then 'REVOKED'
  when k.expires_at <= now() then 'EXPIRED' else 'ACTIVE' end`;
const SELECTED = columnsOf(ApiKeyEntity).filter((it) => it.isSelected);
const COLUMNS = `${selectList(SELECTED, "k")}, ${STATE} as state`;

/** A tenant's name is part of its secrets' names, so it must be unambiguous there. */
export function isTenantName(name: string): boolean {
  return name.length <= 63 && /^[a-z0-9]+(_[a-z0-9]+)*$/.test(name);
}

export function isApiKey(bearer: string): boolean {
  return bearer.startsWith(PREFIX);
}

/** The parties of a key or a token, each once. An empty one matches no case, and is left out. */
export function partiesOf(given: readonly string[]): string[] {
  if (given.length > MOST_PARTIES) {
    const why = `parties: a key or a token may name at most ${MOST_PARTIES}`;
    throw new Refusal("LIMIT_EXCEEDED", why, ["parties"]);
  }
  return [...new Set(given.map((party) => normalText(party)))].filter((party) => party !== "");
}

/** The party of a caller who has exactly one. */
export function soleParty({ parties }: { readonly parties: readonly string[] }): string | null {
  return parties.length === 1 ? parties[0]! : null;
}

/** Creates the tenant too, if it is new. The key is given this once: only its hash is kept. */
export async function createKey(
  client: Queryable,
  request: KeyRequest,
): Promise<{ id: string; key: string }> {
  checkRequest(request);
  const { tenant, grants, expiresAt } = request;
  const subject = normalText(request.subject);
  const roles = request.roles?.map((role) => normalText(role));
  const parties = partiesOf([request.party ?? [], request.parties ?? []].flat());
  const key = PREFIX + randomBytes(32).toString("base64url");
  await createTenants(client, [tenant]);
  const { rows } = await client.query<{ id: string }>(
    `insert into waybill.api_keys (tenant, hash, subject, grants, roles, parties, expires_at)
     values ($1, $2, $3, $4, $5, $6, $7) returning id`,
    [tenant, hashOf(key), subject, [...new Set(grants)], [...new Set(roles)], parties, expiresAt],
  );
  return { id: rows[0]!.id, key };
}

/** Oldest first, in every state. */
export async function listKeys({ pool }: Database, tenant?: string): Promise<StoredKey[]> {
  const { rows } = await pool.query<StoredKey>(
    `select ${COLUMNS} from waybill.api_keys k
     where k.tenant = coalesce($1, k.tenant) order by k.created_at, k.id`,
    [tenant],
  );
  return rows;
}

/** Newest first, from the one that follows the key with the id `after`. */
export async function readKeyPage(
  client: Queryable,
  tenant: string,
  { state, after, limit }: { state: KeyState | null; after: string | null; limit: number },
): Promise<StoredKey[]> {
  const { rows } = await client.query<StoredKey>(
    `select ${COLUMNS} from waybill.api_keys k
     where k.tenant = $1 and ($2::text is null or ${STATE} = $2)
       and ($3::uuid is null or (k.created_at, k.id) <
         (select created_at, id from waybill.api_keys where id = $3 and tenant = $1))
     order by k.created_at desc, k.id desc limit $4`,
    [tenant, state, after, limit],
  );
  return rows;
}

/** False if there is no such key, or if it had been revoked already. */
export async function revokeKey(client: Queryable, id: string, tenant?: string): Promise<boolean> {
  const { rowCount } = await client.query(
    `update waybill.api_keys set revoked_at = now()
     where id::text = lower($1) and tenant = coalesce($2, tenant) and revoked_at is null`,
    [id, tenant],
  );
  return rowCount === 1;
}

/** For each of these keys that has not been revoked: its record, and its tenant's newest release. */
export async function findKeys(
  client: Queryable,
  keys: readonly string[],
): Promise<((StoredKey & { release: number }) | undefined)[]> {
  const { rows } = await client.query<StoredKey & { release: number; ordinal: number }>(
    `select ${COLUMNS}, t.release, given.ordinal
     from unnest($1::bytea[]) with ordinality given (hash, ordinal)
     join waybill.api_keys k using (hash) join waybill.tenants t using (tenant)
     where k.revoked_at is null`,
    [keys.map(hashOf)],
  );
  const byOrdinal = new Map(rows.map((row) => [row.ordinal, row]));
  return keys.map((_, index) => byOrdinal.get(index + 1));
}

/** Each tenant's newest release. One that only its tokens' issuer has known so far is created. */
export async function findReleaseNumbers(
  client: Queryable,
  tenants: readonly string[],
): Promise<number[]> {
  const { rows } = await client.query<{ tenant: string; release: number }>(
    "select tenant, release from waybill.tenants where tenant = any($1)",
    [tenants],
  );
  if (rows.length < tenants.length) await createTenants(client, tenants);
  const releases = new Map(rows.map(({ tenant, release }) => [tenant, release]));
  return tenants.map((tenant) => releases.get(tenant) ?? 0);
}

/** For a command that names a tenant, and would find nothing under a misspelt name. */
export async function requireTenant(client: Queryable, tenant: string): Promise<void> {
  const { rows } = await client.query<{ tenant: string }>("select tenant from waybill.tenants");
  const names = rows.map((row) => row.tenant);
  if (names.includes(tenant)) return;
  throw new Refusal("NOT_FOUND", `there is no tenant ${quote(tenant)}${didYouMean(tenant, names)}`);
}

async function createTenants(client: Queryable, tenants: readonly string[]): Promise<void> {
  await client.query(
    "insert into waybill.tenants (tenant) select unnest($1::text[]) on conflict do nothing",
    [tenants],
  );
}

/** A key is 256 random bits, so a slow hash would add nothing. */
function hashOf(key: string): Buffer {
  return createHash("sha256").update(key).digest();
}

function checkRequest({ tenant, subject, grants, expiresAt }: KeyRequest): void {
  const refuse = (field: string, why: string) => new Refusal("BAD_USER_INPUT", why, [field]);
  if (!isTenantName(tenant)) {
    const rule = "up to 63 lower-case letters and digits, with single underscores between them";
    throw refuse("tenant", `${quote(tenant)} cannot name a tenant: use ${rule}`);
  }
  if (subject.trim() === "") throw refuse("subject", "`subject` must not be empty");
  if (expiresAt && expiresAt.getTime() <= Date.now()) {
    throw refuse(
      "expiresAt",
      `a new key cannot expire at ${expiresAt.toISOString()}, which has passed`,
    );
  }
  if (expiresAt && !isInstantMs(expiresAt.getTime())) {
    throw refuse("expiresAt", "a key cannot expire after the year 9999");
  }
  const unknown = grants?.find((grant) => !GRANTS.some((known) => known === grant));
  if (unknown !== undefined) {
    const hint = didYouMean(unknown, GRANTS) || `; the grants are ${GRANTS.join(", ")}`;
    throw refuse("grants", `${quote(unknown)} is not a grant${hint}`);
  }
}
