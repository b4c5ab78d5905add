import type { StepNode } from "../../ir/node.js";
import { keywordOf, stepsOf } from "../../ir/tree.js";
import type { Path } from "../frames.js";
import { lookUp } from "../paths/cursor.js";
import type { Position, WorkflowPlan } from "../paths/plan.js";
import type { Id } from "../rows.js";
import { hasEnded } from "../state/indexes.js";
import { tell, type WorkflowMove } from "./move.js";
import { valueTypes } from "./names.js";
import { aheadOf } from "./needs.js";

/** Notes which finished steps the moved paths may yet reach, so that those are passed over. */
export function noteFinishedSteps(
  move: WorkflowMove,
  workflowId: Id,
  paths: readonly Path[],
): void {
  const { t, newPlan } = move;
  const results = paths.flatMap(({ values }) =>
    Object.keys(values).filter((name) => values[name] !== null),
  );
  const standing = [...new Set(results)].filter((name) => resultStands(move, name));
  const finished = new Set<string>();
  for (const path of paths.filter((it) => !hasEnded(it))) {
    for (const name of aheadOf(newPlan, newPlan.positions.get(path.at)!).defines) {
      const stands = standing.includes(name);
      if (stands) finished.add(name);
      if (!isWork(newPlan, name) || (lookUp(t, path, name) ?? null) === null) continue;
      if (stands)
        tell(
          move,
          "STEP_PASSED",
          name,
          "it has finished, so it keeps its result and does not run again",
        );
      else
        tell(
          move,
          "STEP_REPEATS",
          name,
          "it has finished, and will run anew in its new form or place",
        );
    }
  }
  const workflow = t.state.tables.workflows.get(workflowId)!;
  const progress = {
    ...workflow.progress,
    finished: finished.size > 0 ? [...finished] : undefined,
  };
  t.put("workflows", { ...workflow, progress });
}

/** A `parallel` does nothing itself: it opens again, and each of its steps is judged alone. */
function isWork({ steps }: WorkflowPlan, name: string): boolean {
  const step = steps.get(name);
  return step !== undefined && keywordOf(step.at) !== "parallel";
}

/** Whether the value that the instance has under a step's name is what that step would be run for. */
function resultStands(move: WorkflowMove, name: string): boolean {
  const { oldPlan, newPlan, rename } = move;
  if (!isWork(newPlan, name)) return false;
  const step = newPlan.steps.get(name)!;
  const oldName = [...valueTypes(oldPlan.workflow).keys()].find((it) => rename(it) === name);
  // It was left by a version before the old one.
  if (oldName === undefined) return repeatersOf(newPlan, step).length === 0;
  const old = oldPlan.steps.get(oldName);
  if (!old || keywordOf(old.at) !== keywordOf(step.at)) return false;
  const known = new Set([...oldPlan.steps.keys()].map(rename));
  const gainsSteps =
    step.at.node === "loop" && stepsOf(step.at.body).some((it) => !known.has(it.name));
  return (
    !gainsSteps &&
    repeatersOf(oldPlan, old).map(rename).join() === repeatersOf(newPlan, step).join()
  );
}

/** The steps around a step that can run it more than once: by item, by round or as a reminder. */
function repeatersOf({ steps }: WorkflowPlan, { within }: Position<StepNode>): string[] {
  return within.flatMap((around) => {
    const [name, part] = around.split("/") as [string, string?];
    const runsOnce = ["parallel", "call"].includes(keywordOf(steps.get(name)!.at));
    return part === "reminder" || !runsOnce ? [name] : [];
  });
}
