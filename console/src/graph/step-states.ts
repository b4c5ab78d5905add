import type { GraphNode, StepCount } from "../api/generated";

export type StateCount = Omit<StepCount, "step">;

/** What needs someone comes first. A failure that was made good comes after the success. */
const URGENCY = [
  "HELD",
  "UNKNOWN",
  "WAITING_REVIEW",
  "RETRY_WAIT",
  "RUNNING",
  "WAITING_INPUT",
  "PLANNED",
  "ACCEPTED",
  "ENDING",
  "SUCCEEDED",
  "COMPLETED",
  "FAILED",
  "CANCELLED",
];

/** Gives for a node how many of its tasks are in each state, most urgent first. */
export function statesByNode(counts: readonly StepCount[]): (node: GraphNode) => StateCount[] {
  const byStep = new Map<string, StepCount[]>();
  for (const it of counts) byStep.set(it.step, [...(byStep.get(it.step) ?? []), it]);
  return ({ steps }) => {
    const own = steps.flatMap((step) => byStep.get(step) ?? []);
    return URGENCY.map((state) => ({
      state,
      count: own.reduce((sum, it) => sum + (it.state === state ? it.count : 0), 0),
    })).filter(({ count }) => count > 0);
  };
}
