import { CANCEL_TASK, RETRY_TASK, RETRY_TASKS } from "../api/generated";
import { request } from "../api/request";
import { Action } from "../parts/action";
import { useSession } from "../shell/session";
import { Operate } from "./operate";
import { words } from "./words";

export function TaskActions({
  task,
}: {
  task: { id: string; held: boolean; endedAt: string | null };
}) {
  const { id, held, endedAt } = task;
  if (held)
    return <Operate mutation={RETRY_TASK} id={id} label={words.retry} effect={words.retryEffect} />;
  if (endedAt) return null;
  return (
    <Operate
      mutation={CANCEL_TASK}
      look="small danger"
      id={id}
      label={words.cancelTask}
      effect={words.cancelTaskEffect}
    />
  );
}

export function RetryAll({ skill }: { skill: string }) {
  if (!useSession().has("operate")) return null;
  return (
    <Action
      label={words.retryAll}
      effect={words.retryAllEffect(skill)}
      run={(reason) => request(RETRY_TASKS, { skill, reason })}
    />
  );
}
