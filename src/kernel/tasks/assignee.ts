import { Refusal } from "../../values/refusal.js";
import type { Claimant } from "../commands.js";
import type { TaskRow } from "../rows.js";
import type { Transition } from "../transition/transition.js";

/** A task that is assigned is its assignee's alone. The error names nobody: see `Claimant`. */
export function requireOwnOrFree(t: Transition, task: TaskRow, { freeAt }: Claimant): void {
  if (task.assignee === null || task.assignee === t.actor || task.version === freeAt) return;
  const advice =
    "They can give it back or hand it over, and a supervisor or an operator can reassign it";
  throw new Refusal("CONFLICT", `The task is assigned to someone else. ${advice}`);
}
