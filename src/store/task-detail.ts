import { detailWith } from "../kernel/copies.js";
import type { Execution, TaskDetail, TaskRow, TaskState } from "../kernel/rows.js";

/*
 * Nearly every task is leased once, and is running or has succeeded. Spelt out, that story is a
 * third of its row, so it is stored as one short `run` in place of five fields of the `detail`.
 */

type Run = readonly [
  stepVersion: number,
  skillVersion: number,
  idempotencyKey: string,
  worker: string,
  executor: string,
  caseVersion: number,
  /** From the task's creation to its lease. */
  waitedMs: number,
  /** Only while it runs. Nothing but an external worker names a lease that has ended. */
  token?: string,
];

type Told = Pick<TaskRow, "id" | "kind" | "state" | "endedAt" | "detail">;

const TO_RUNNING: readonly TaskState[] = ["RECEIVED", "ROUTED", "PLANNED", "RUNNING"];
const HISTORIES: Partial<Record<TaskState, readonly TaskState[]>> = {
  RUNNING: TO_RUNNING,
  SUCCEEDED: [...TO_RUNNING, "SUCCEEDED"],
};

const TOLD_BY_RUN: Partial<TaskDetail> = {
  stepVersion: undefined,
  skillVersion: undefined,
  idempotencyKey: undefined,
  history: undefined,
  executions: undefined,
};

/** SQL: the `state` of each execution that a stored `detail` tells of. */
export const EXECUTION_STATES = `
  select e ->> 'state' as state from json_array_elements(detail -> 'executions') e
  union all
  select case when detail -> 'run' -> 7 isnull then 'SUCCEEDED' else 'RUNNING' end
  where detail -> 'run' notnull`;

/** The JSON of the `detail` column. */
export function storedDetail(task: Told): string {
  const { stepVersion, skillVersion, idempotencyKey, executions } = task.detail;
  const execution = executions?.[0];
  if (!execution || !isPlainRun(task, execution)) return JSON.stringify(task.detail);
  const { worker, executor, caseVersion, startedAt, token } = execution;
  const waitedMs = startedAt - createdAt(task);
  // prettier-ignore
  const run: Run = [stepVersion, skillVersion!, idempotencyKey!, worker, executor, caseVersion, waitedMs];
  const rest = JSON.stringify(detailWith(task.detail, TOLD_BY_RUN));
  return `{"run":${JSON.stringify(task.state === "RUNNING" ? [...run, token] : run)},${rest.slice(1)}`;
}

function isPlainRun({ kind, state, endedAt, detail }: Told, execution: Execution): boolean {
  const { inputHash, error, model, toolCalls } = execution;
  return (
    kind !== "EXTERNAL" &&
    detail.history.length === HISTORIES[state]?.length &&
    execution.state === state &&
    (execution.endedAt ?? null) === endedAt &&
    [inputHash, error, model, toolCalls].every((rare) => rare === undefined)
  );
}

/** Takes over a task as it was read from its columns. */
export function withWholeDetail<Task extends Told>(task: Task): Task {
  const { run } = task.detail as { run?: Run };
  if (!run) return task;
  const [stepVersion, skillVersion, idempotencyKey, worker, executor, caseVersion, waitedMs] = run;
  const execution: Execution = {
    attempt: 1,
    state: task.state as Execution["state"],
    token: run[7] ?? "",
    worker,
    executor,
    caseVersion,
    startedAt: createdAt(task) + waitedMs,
    endedAt: task.endedAt ?? undefined,
  };
  const history = HISTORIES[task.state];
  const told = { stepVersion, skillVersion, idempotencyKey, history, executions: [execution] };
  return Object.assign(task, { detail: detailWith(task.detail, told) });
}

function createdAt({ id }: Told): number {
  return Math.floor(id / 1000);
}
