import type { TaskDetail } from "../rows.js";

/**
 * A lost attempt is usually no fault of its task, so it does not count towards `attempts`. Workers
 * run a task further apart from others with each loss, and alone before this one, which fails it.
 */
export const MOST_LOSSES = 6;

/** How many attempts have been lost since the last one that gave an answer or timed out. */
export function lossesOf({ executions }: Pick<TaskDetail, "executions">): number {
  let losses = 0;
  for (const { state, isExcused } of executions ?? []) {
    if (state === "LOST" && !isExcused) losses++;
    else if (state === "FAILED" || state === "TIMED_OUT") losses = 0;
  }
  return losses;
}
