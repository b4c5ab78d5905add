import { LessThan } from "typeorm";
import type { TableVersion } from "../../rules/tables/table-version.js";
import type { Database, Queryable } from "../database.js";
import { TableVersionEntity } from "../entities/table-version.js";
import { unpackRows } from "./packed-rows.js";

export type StoredTableVersion = Omit<TableVersionEntity, "content">;

/** A failover can lose a version and give its number to other rows, so the digest is part of this. */
export type VersionKey = Pick<TableVersionEntity, "tenant" | "name" | "version" | "sha256">;

/** Which version of each of a tenant's tables was in force at one moment. */
export interface TablesInForce {
  /** A random number that each load replaces. */
  readonly stamp: number;
  readonly versions: ReadonlyMap<string, VersionKey & { readonly release: number }>;
}

/** Gives `known` back if nothing has been loaded since. */
export async function readTablesInForce(
  client: Queryable,
  tenant: string,
  known?: TablesInForce,
): Promise<TablesInForce> {
  type Found = { stamp: number; versions: (VersionKey & { release: number })[] | null };
  const { rows } = await client.query<Found>(
    `select tables_stamp as stamp, case when tables_stamp is distinct from $2 then (
       select json_agg(newest) from (
         select distinct on (name) tenant, name, version, sha256, release
         from waybill.table_versions where tenant = $1 order by name desc, version desc
       ) newest
     ) end as versions
     from waybill.tenants where tenant = $1`,
    [tenant, known?.stamp],
  );
  const { stamp = 0, versions } = rows[0] ?? {};
  if (known?.stamp === stamp) return known;
  return { stamp, versions: new Map(versions?.map((version) => [version.name, version])) };
}

export async function readTableRows(client: Queryable, key: VersionKey): Promise<TableVersion> {
  const { tenant, name, version, sha256 } = key;
  const { rows } = await client.query<Pick<TableVersionEntity, "shape" | "content">>(
    `select shape, content from waybill.table_versions
     where tenant = $1 and name = $2 and version = $3 and sha256 = $4`,
    [tenant, name, version, sha256],
  );
  if (!rows[0]) throw new Error(`Version ${version} of the table ${name} is no longer stored`);
  const { shape, content } = rows[0];
  return { number: version, shape, rows: await unpackRows(content), indexes: new Map() };
}

export function findTableVersion(
  { dataSource }: Database,
  tenant: string,
  name: string,
  version: number,
): Promise<StoredTableVersion | null> {
  return dataSource.manager.findOneBy(TableVersionEntity, { tenant, name, version });
}

/** Newest first, from the one below `before`. */
export function listTableVersions(
  { dataSource }: Database,
  tenant: string,
  name: string,
  limit: number,
  before?: number | null,
): Promise<StoredTableVersion[]> {
  return dataSource.manager.find(TableVersionEntity, {
    where: { tenant, name, ...(typeof before === "number" && { version: LessThan(before) }) },
    order: { version: "DESC" },
    take: limit,
  });
}
