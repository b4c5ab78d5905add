import { CANCEL_TASK, RETRY_TASK, RETRY_TASKS, type OperatedTask } from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { caseOf, partName } from "../parts/case-link";
import { useSession } from "../shell/session";
import { Operate } from "./operate";
import { words } from "./words";

export function TaskActions({ task }: { task: OperatedTask }) {
  const { id, step, held, cancelling, endedAt, workflowInstance } = task;
  const about = partName(caseOf(task), workflowInstance.workflow, step);
  if (cancelling) return null;
  if (held) {
    return (
      <Operate
        mutation={RETRY_TASK}
        id={id}
        label={words.retry}
        about={about}
        effect={words.retryEffect}
      />
    );
  }
  if (endedAt) return null;
  return (
    <Operate
      mutation={CANCEL_TASK}
      look="small danger"
      id={id}
      label={words.cancelTask}
      about={about}
      effect={words.cancelTaskEffect}
    />
  );
}

/** `id` is that of the task beside which it stands. */
export function RetryAll({ id, skill }: { id: string; skill: string }) {
  if (!useSession().has("operate")) return null;
  return (
    <Action
      name={`retry all ${id}`}
      label={words.retryAll}
      effect={words.retryAllEffect(skill)}
      run={(reason) => request(RETRY_TASKS, { skill, reason })}
      done={({ retryTasks }) => words.retried(retryTasks)}
    />
  );
}
