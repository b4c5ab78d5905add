import type { Ledger, TaskRow } from "../rows.js";

type Review = Pick<TaskRow, "role" | "release" | "endedAt" | "detail">;

/** The reviews of one role of one release read the same facts. */
export function reviewGroup({ role, release }: Pick<Review, "role" | "release">): string {
  return `${role}@${release}`;
}

/**
 * The version of a review. Where its group has been revised all at once, its row has not been
 * written, and it has risen by as much as the case's version has.
 */
export function reviewVersion(task: Review, revised: Ledger["revised"] | null): number {
  const { version, caseVersion = Infinity } = task.detail.review!;
  if (task.endedAt !== null) return version;
  return version + Math.max(0, (revised?.[reviewGroup(task)] ?? 0) - caseVersion);
}
