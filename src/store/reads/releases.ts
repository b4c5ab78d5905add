import { LessThan } from "typeorm";
import type { Database } from "../database.js";
import type { StoredRelease } from "../deploy/releases.js";
import { ReleaseEntity } from "../entities/tenant.js";

export type ReleaseSummary = Pick<StoredRelease, "number" | "commit" | "deployedAt" | "deployedBy">;

/** Newest first, from the one below `before`. */
export function listReleases(
  { dataSource }: Database,
  tenant: string,
  before: number | null | undefined,
  limit: number,
): Promise<ReleaseSummary[]> {
  return dataSource.manager.find(ReleaseEntity, {
    select: { number: true, commit: true, deployedAt: true, deployedBy: true },
    where: { tenant, ...(typeof before === "number" && { number: LessThan(before) }) },
    order: { number: "DESC" },
    take: limit,
  });
}
