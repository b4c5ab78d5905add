import type { Skill } from "../../ir/definition.js";
import { setField } from "../../values/fields.js";
import { loaded } from "../../values/left-out.js";
import { Refusal } from "../../values/refusal.js";
import type { Lease } from "../commands.js";
import { patched } from "../state/patched.js";
import { factsAs } from "../transition/conformed-facts.js";
import { factsReadBy } from "../transition/facts.js";
import type { Worker } from "../outcome.js";
import type { Execution, Id, TaskRow, Time } from "../rows.js";
import { rankOf, readyKey } from "../state/ready-tasks.js";
import { hold } from "../transition/holds.js";
import { taskSource } from "../transition/source.js";
import { earlier, timerFor } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { withAllAttached } from "./attachments.js";
import { moveTask, reviseTask } from "./task-row.js";

/** The most attempts that one transition starts. */
const MOST_LEASES = 1000;
/** A worker times its own attempts out, and says what they spent. The kernel's timer backs that up. */
const GRACE_MS = 2000;

export function skillOf(t: Transition, task: TaskRow): Skill {
  return t.release(task).linked.get("skill", task.skill!);
}

/** Gives a worker the ready tasks that it will take, the most urgent first. */
export function leaseReady(t: Transition, worker: Worker): void {
  let queues = t.state.indexes.ready.queues();
  while (queues.length > 0 && t.started.length < MOST_LEASES) {
    const queue = queues.reduce((best, it) =>
      rankOf(it.first()!) < rankOf(best.first()!) ? it : best,
    );
    const task = queue.first()!;
    const executor = t.state.mayStart(task)
      ? worker.take(skillOf(t, task), task.detail.skillVersion!, task)
      : undefined;
    if (executor !== undefined) startAttempt(t, task, worker.id, executor, null);
    if (executor === undefined || queue.size === 0) queues = queues.filter((it) => it !== queue);
  }
}

export function claim(t: Transition, ids: readonly Id[], worker: string, leaseMs: number): void {
  for (const id of ids) {
    const task = t.state.tables.tasks.get(id);
    if (task?.state !== "PLANNED" || !t.state.mayStart(task)) continue;
    startAttempt(t, task, worker, "external", t.now + leaseMs);
  }
}

function startAttempt(
  t: Transition,
  task: TaskRow,
  worker: string,
  executor: string,
  leaseEnd: Time | null,
): void {
  // The attempt is given these.
  [task.input, task.detail.attached].forEach(loaded);
  const { executions = [], skillVersion, idempotencyKey } = task.detail;
  const execution: Execution = {
    attempt: executions.length + 1,
    state: "RUNNING",
    token: `${t.context.seed}.${t.started.length}`,
    worker,
    executor,
    caseVersion: t.version,
    startedAt: t.now,
  };
  const timeout = timeoutOf(t, task, execution);
  const grace = leaseEnd === null && !t.context.exactTimes ? GRACE_MS : 0;
  const expiresAt = earlier(leaseEnd, timeout && timeout + grace);
  const detail = {
    executions: [...executions, execution],
    timers: timerFor("attempt", expiresAt),
  };
  const { attempt, token } = execution;
  const release = t.release(task);
  const all = factsAs(release, t.state.case);
  const facts = {};
  for (const name of factsReadBy(release, task.role, t.state.case.type)) {
    setField(facts, name, all[name]!);
  }
  t.started.push({
    taskId: task.id,
    token,
    task: withAllAttached(t, moveTask(t, task, "RUNNING", { detail, audit: { attempt } })),
    skill: skillOf(t, task),
    skillVersion: skillVersion!,
    attempt,
    idempotencyKey: idempotencyKey!,
    expiresAt,
    facts,
  });
}

export function timeoutOf(t: Transition, task: TaskRow, { startedAt }: Execution): Time | null {
  const timeoutMs = task.detail.timeoutMs ?? skillOf(t, task).timeoutMs;
  return timeoutMs === undefined ? null : startedAt + timeoutMs;
}

export function currentExecution(task: TaskRow): Execution {
  return task.detail.executions!.at(-1)!;
}

/** The task's attempts, with its current one changed. */
export function withExecution(task: TaskRow, change: Partial<Execution>): readonly Execution[] {
  return task.detail.executions!.with(-1, patched(currentExecution(task), change));
}

/** Nothing that a worker says counts unless it holds the task's current token. */
export function leasedTask(t: Transition, { taskId, token }: Lease): TaskRow {
  const task = t.state.tables.tasks.get(taskId);
  if (task?.state === "RUNNING" && currentExecution(task).token === token) return task;
  throw new Refusal("CONFLICT", "The lease is lost: its attempt has ended");
}

export function heartbeat(t: Transition, lease: Lease, leaseMs: number): TaskRow {
  const task = leasedTask(t, lease);
  const due = earlier(t.now + leaseMs, timeoutOf(t, task, currentExecution(task)));
  const timers = timerFor("attempt", due);
  return reviseTask(t, task, { timers });
}

export function alertUnserved(t: Transition, skills: readonly string[]): void {
  for (const queue of t.state.indexes.ready.queues()) {
    const task = queue.first()!;
    const key = readyKey(task);
    const isNamed = skills.includes(task.skill!) || skills.includes(key);
    if (!isNamed || t.state.indexes.holds.has(key)) continue;
    const why = `No live worker can run ${task.skill} (version ${task.detail.skillVersion})`;
    hold(t, taskSource(t, task), key, { on: "worker" }, why);
  }
}
