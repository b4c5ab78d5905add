import type { TaskState } from "../rows.js";

/** The moves that a task may make. One with none is terminal, and never reopens. */
export const TASK_MOVES: Readonly<Record<TaskState, readonly TaskState[]>> = {
  RECEIVED: ["ROUTED", "CANCELLED"],
  ROUTED: ["PLANNED", "CANCELLED"],
  PLANNED: ["RUNNING", "CANCELLED"],
  RUNNING: ["SUCCEEDED", "WAITING_INPUT", "WAITING_REVIEW", "RETRY_WAIT", "FAILED", "CANCELLED"],
  WAITING_INPUT: ["RUNNING", "FAILED", "CANCELLED"],
  WAITING_REVIEW: ["RUNNING", "CANCELLED"],
  RETRY_WAIT: ["PLANNED", "CANCELLED"],
  SUCCEEDED: [],
  FAILED: [],
  CANCELLED: [],
};

export function isTerminal(state: TaskState): boolean {
  return TASK_MOVES[state].length === 0;
}

/** The states that a task passes on its way, which is through RUNNING where it has no direct move. */
export function routeBetween(from: TaskState, to: TaskState): readonly TaskState[] {
  const moves = TASK_MOVES[from];
  if (moves.includes(to)) return [to];
  if (moves.includes("RUNNING") && TASK_MOVES.RUNNING.includes(to)) return ["RUNNING", to];
  throw new Error(`A task cannot move from ${from} to ${to}`);
}
