import type { FanNode } from "../../ir/node.js";
import type { Fan, Path } from "../frames.js";
import { noBranches, type BranchCounts } from "../state/indexes.js";
import type { WorkflowRun } from "./cursor.js";
import type { Position } from "./plan.js";

export function positionOfFan({ plan }: WorkflowRun, fan: Fan): Position<FanNode> {
  return plan.steps.get(fan.step) as Position<FanNode>;
}

export function countsOf({ t }: Pick<WorkflowRun, "t">, fan: Fan): BranchCounts {
  return t.state.indexes.branchCounts.get(fan.id) ?? noBranches();
}

/** In order of starting. */
export function branchesOf({ t }: Pick<WorkflowRun, "t">, fan: Fan): Path[] {
  return t.state.children(fan.id) as Path[];
}
