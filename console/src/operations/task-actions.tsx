import { request } from "../api/request";
import { Action } from "../parts/action";
import { useSession } from "../shell/session";
import { Operate } from "./operate";
import { words } from "./words";

const RETRY_ALL =
  "mutation ($skill: String!, $reason: String!) { retryTasks(skill: $skill, reason: $reason) }";

export function TaskActions({
  task,
}: {
  task: { id: string; held: boolean; endedAt: string | null };
}) {
  const { id, held, endedAt } = task;
  if (held)
    return <Operate mutation="retryTask" id={id} label={words.retry} effect={words.retryEffect} />;
  if (endedAt) return null;
  return (
    <Operate
      mutation="cancelTask"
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
      run={(reason) => request(RETRY_ALL, { skill, reason })}
    />
  );
}
