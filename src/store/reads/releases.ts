import type { Queryable } from "../database.js";
import type { StoredRelease } from "../deploy/releases.js";

export type ReleaseSummary = Pick<StoredRelease, "number" | "commit" | "deployedAt" | "deployedBy">;

/** Newest first, from the one below `before`. */
export async function listReleases(
  client: Queryable,
  tenant: string,
  before: number | null | undefined,
  limit: number,
): Promise<ReleaseSummary[]> {
  const { rows } = await client.query<ReleaseSummary>(
    `select number, commit, deployed_at as "deployedAt", deployed_by as "deployedBy"
     from waybill.releases where tenant = $1 and ($2::integer is null or number < $2)
     order by number desc limit $3`,
    [tenant, before, limit],
  );
  return rows;
}
