import type { DefinitionSource } from "../../compiler/compilation.js";
import type { EventData } from "../../kernel/events.js";
import type { Queryable } from "../database.js";
import { lockRelease } from "../locks.js";
import type { StoredRelease } from "./releases.js";

/**
 * Updates the tenant's row, which every commit that dispatches shares. From here to the end of the
 * transaction no instance begins and no message is kept, so a later check misses none.
 */
export async function lockTenant(client: Queryable, tenant: string): Promise<void> {
  await lockRelease(client, tenant);
  await client.query(
    `insert into waybill.tenants (tenant) values ($1)
     on conflict (tenant) do update set release = tenants.release`,
    [tenant],
  );
}

/** Puts a release in force, with its RELEASE_DEPLOYED event. */
export async function insertRelease(
  client: Queryable,
  tenant: string,
  release: Omit<StoredRelease, "deployedAt">,
  eventData: EventData["RELEASE_DEPLOYED"],
): Promise<{ deployedAt: Date; commitId: number }> {
  const { program, versions, sources, contracts, lineage } = release;
  const documents = [program, versions, sources, contracts, lineage, eventData];
  const { rows } = await client.query<{ deployedAt: Date; commitId: number }>(
    `with in_force as (
       update waybill.tenants set release = $2 where tenant = $1
     ), release as (
       insert into waybill.releases (tenant, number, commit, deployed_by, deployed_at,
         program, versions, sources, contracts, lineage)
       values ($1, $2, $3, $4, date_trunc('milliseconds', clock_timestamp()), $5, $6, $7, $8, $9)
       returning deployed_at
     ), batch as (
       insert into waybill.commits default values returning id
     ), event as (
       insert into waybill.events (commit_id, n, tenant, kind, at, actor, data)
       select id, 1, $1, 'RELEASE_DEPLOYED', extract(epoch from deployed_at) * 1000, $4, $10
       from batch, release
     )
     select deployed_at as "deployedAt", id as "commitId" from batch, release`,
    [
      tenant,
      release.number,
      release.commit,
      release.deployedBy,
      ...documents.map((document) => JSON.stringify(document)),
    ],
  );
  return rows[0] as { deployedAt: Date; commitId: number };
}

export async function updateSources(
  client: Queryable,
  tenant: string,
  number: number,
  sources: readonly DefinitionSource[],
): Promise<void> {
  await client.query("update waybill.releases set sources = $3 where tenant = $1 and number = $2", [
    tenant,
    number,
    JSON.stringify(sources),
  ]);
}
