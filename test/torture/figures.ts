import { indexBy } from "./checks.js";

/** What a run went through. These show that the faults did hit work in flight. */
export function figuresOf({ told, stored }) {
  const executions = stored.tasks.flatMap((task) => task.executions ?? []);
  const tasks = indexBy(stored.tasks, "id");
  const count = (rows, field, value) => rows.filter((row) => row[field] === value).length;
  const cameTooLate = ({ what, taskId, attempt, at }) => {
    const execution = tasks.get(taskId)?.executions?.[attempt - 1];
    return what === "returned" && execution?.state === "LOST" && at > execution.endedAt;
  };
  return {
    cases: stored.cases.length,
    steps: stored.tasks.length,
    "attempts lost": count(executions, "state", "LOST"),
    "attempts timed out": count(executions, "state", "TIMED_OUT"),
    "results returned after the lease was lost": stored.journal.filter(cameTooLate).length,
    "external results refused": count(told.completions, "outcome", "refused"),
    "messages acknowledged": told.messages.length,
    "decisions acknowledged": count(told.decisions, "outcome", "accepted"),
    "decisions refused": count(told.decisions, "outcome", "refused"),
  };
}

export interface Recovery {
  readonly killedAt: number;
  readonly seconds: number;
  /** The last to run again. */
  readonly step: string;
}

/** For each kill that cost attempts, the time until the last of their tasks was running again. */
export function recoveriesOf({ stored }, kills): Recovery[] {
  const retried = stored.tasks.filter(({ executions }) => executions?.length > 1);
  return kills.flatMap(({ worker, killedAt }) => {
    const restarts = retried.flatMap(({ step, executions }) =>
      executions
        .filter((_, index) => {
          const before = executions[index - 1];
          return before && before.worker === worker && before.state !== "FAILED";
        })
        .map(({ startedAt }) => ({ killedAt, step, seconds: (startedAt - killedAt) / 1000 })),
    );
    return restarts.sort((one, other) => one.seconds - other.seconds).slice(-1);
  });
}

const SAMPLE_MS = 100;

/** The part of a recovery in which PostgreSQL and at least one of the workers were up. */
export function secondsUp({ faults }, { killedAt, seconds }: Recovery, workers: number): number {
  let upMs = 0;
  for (let at = killedAt; at < killedAt + seconds * 1000; at += SAMPLE_MS) {
    const current = faults.filter((it) => (it.downAt ?? it.beganAt) <= at && at < it.endedAt);
    const workersDown = current.filter(({ victim }) => typeof victim === "number").length;
    const isDatabaseDown = current.some(({ kind }) => kind.startsWith("PostgreSQL"));
    if (workersDown < workers && !isDatabaseDown) upMs += SAMPLE_MS;
  }
  return upMs / 1000;
}
