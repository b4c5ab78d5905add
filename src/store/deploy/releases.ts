import type { DefinitionSource } from "../../compiler/compilation.js";
import type { Contract } from "../../ir/contract.js";
import type { Release } from "../../ir/release.js";
import type { Lineage } from "../../ir/versions.js";
import type { Queryable } from "../database.js";
import { columnsOf, selectList } from "../entities/columns.js";
import { ReleaseEntity } from "../entities/tenant.js";
import { checkFormatOf } from "../formats.js";

export interface StoredRelease extends Release {
  readonly commit: string | null;
  readonly deployedAt: Date;
  readonly deployedBy: string;
  /** The only part that may change: a deploy that alters no IR still brings its comments. */
  readonly sources: readonly DefinitionSource[];
  readonly contracts: readonly Contract[];
  readonly lineage: Lineage;
}

const COLUMNS = columnsOf(ReleaseEntity).filter(({ name }) => name !== "tenant");

/** The newest, unless a number is given. */
export async function readRelease(
  client: Queryable,
  tenant: string,
  number?: number | null,
): Promise<StoredRelease | null> {
  const { rows } = await client.query<StoredRelease>(
    `select ${selectList(COLUMNS, "releases")}
     from waybill.releases
     where tenant = $1 and number = coalesce($2, (select release from waybill.tenants where tenant = $1))`,
    [tenant, number],
  );
  rows.forEach(checkFormatOf);
  return rows[0] ?? null;
}

export interface ReleaseKey {
  readonly tenant: string;
  readonly number: number;
}

/** For each release, a mark that changes whenever its sources do: the transaction that wrote it. */
export async function readSourceStamps(
  client: Queryable,
  releases: readonly ReleaseKey[],
): Promise<(string | null)[]> {
  const { rows } = await client.query<{ stamp: string | null }>(
    `select r.xmin::text as stamp
     from unnest($1::text[], $2::integer[]) with ordinality wanted (tenant, number, ordinal)
     left join waybill.releases r using (tenant, number) order by wanted.ordinal`,
    [releases.map(({ tenant }) => tenant), releases.map(({ number }) => number)],
  );
  return rows.map(({ stamp }) => stamp);
}

/** Of every release, oldest first. */
export async function readVersions(
  client: Queryable,
  tenant: string,
): Promise<Omit<Release, "program">[]> {
  const { rows } = await client.query<Omit<Release, "program">>(
    "select number, versions from waybill.releases where tenant = $1 order by number",
    [tenant],
  );
  return rows;
}
