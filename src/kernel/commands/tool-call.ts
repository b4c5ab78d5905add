import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { Lease } from "../commands.js";
import type { TaskRow } from "../rows.js";
import { currentExecution, leasedTask, skillOf, withExecution } from "../tasks/lease.js";
import { reviseTask } from "../tasks/task-row.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { inputType } from "../transition/definition-types.js";

/** Admits a call under the role and the skill that the task pinned. A refused one is audited too. */
export function callTool(
  t: Transition,
  lease: Lease,
  name: string,
  raw: unknown,
): Fields | Refusal {
  const task = leasedTask(t, lease);
  const { attempt, toolCalls = 0 } = currentExecution(task);
  const audit = { step: task.step, attempt, tool: cleanText(name) };
  let input;
  try {
    input = admit(t, task, name, raw);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    t.emit("TOOL_CALLED", taskSource(t, task), { ...audit, refused: cleanText(error.message) });
    return error;
  }
  const executions = withExecution(task, { toolCalls: toolCalls + 1 });
  reviseTask(t, task, { executions });
  t.emit("TOOL_CALLED", taskSource(t, task), { ...audit, input });
  return input;
}

function admit(t: Transition, task: TaskRow, name: string, raw: unknown): Fields {
  const { linked } = t.release(task);
  const role = linked.get("role", task.role);
  for (const holder of [role, skillOf(t, task)]) {
    if (holder.tools.includes(name)) continue;
    throw new Refusal(
      "FORBIDDEN",
      `The ${holder.kind} ${holder.name} may not use the tool ${name}`,
    );
  }
  const made = task.detail.executions!.reduce((sum, { toolCalls = 0 }) => sum + toolCalls, 0);
  if (made >= (role.budget.calls ?? Infinity)) {
    const budget = `${role.name}'s budget of ${role.budget.calls} calls`;
    throw new Refusal("LIMIT_EXCEEDED", `The task has used up ${budget}`);
  }
  return linked.decode(inputType(linked.get("tool", name)), raw, t.now) as Fields;
}
