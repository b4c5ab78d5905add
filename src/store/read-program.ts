import { type Release, versionKey } from "../ir/release.js";
import type { Queryable } from "./database.js";
import { checkFormatOf } from "./formats.js";

/** 0 before the first deploy. */
export async function readReleaseNumber(pool: Queryable, tenant: string): Promise<number> {
  const { rows } = await pool.query<{ release: number }>(
    "select release from waybill.tenants where tenant = $1",
    [tenant],
  );
  return rows[0]?.release ?? 0;
}

/** What running a release takes, without its sources. */
export async function readProgram(
  pool: Queryable,
  tenant: string,
  number: number,
): Promise<Release | undefined> {
  const { rows } = await pool.query<Release>(
    `select number, program, versions,
       array(select json_object_keys(lineage) except select json_object_keys(versions)) as removed
     from waybill.releases where tenant = $1 and number = $2`,
    [tenant, number],
  );
  rows.forEach(checkFormatOf);
  return rows[0];
}

/** The numbers of the releases that have this version of a skill. */
export async function readReleasesWith(
  pool: Queryable,
  tenant: string,
  skill: string,
  version: string,
): Promise<number[]> {
  const { rows } = await pool.query<{ number: number }>(
    "select number from waybill.releases where tenant = $1 and coalesce(versions ->> $2, '1') = $3",
    [tenant, versionKey("skill", skill), version],
  );
  return rows.map(({ number }) => number);
}
