import type { Fan, Path } from "../frames.js";
import type { BlockChange } from "../outcome.js";
import { keysOf, type PathCursor, type WorkflowRun } from "./cursor.js";

type State = BlockChange["state"];

export function noteFan({ t }: WorkflowRun, { workflowId, step, keys }: Fan, state: State): void {
  t.blocks.push({ workflowId, step, keys, state });
}

/** For the `repeat` at which the cursor stands, or one that is around it on its path. */
export function noteLoop(cursor: PathCursor, step: string, state: State): void {
  const { t, path, plan } = cursor;
  const keys = keysOf({ ...cursor, position: plan.steps.get(step)! });
  t.blocks.push({ workflowId: path.workflowId, step, keys, state });
}

/** The `repeat`s that a path is in end with it. */
export function noteLoopsLeft(run: WorkflowRun, path: Path, state: State): void {
  if (!path.loops) return;
  const position = run.plan.positions.get(path.at)!;
  for (const step of position.loops) noteLoop({ ...run, path, position }, step, state);
}
