import { msToDuration } from "../../values/duration.js";
import { own } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { AttemptEnd } from "../commands.js";
import { derive } from "../state/digest.js";
import { factsReadBy } from "../transition/facts.js";
import type { Failure } from "../frames.js";
import { noteModel } from "../messages/routing.js";
import type { ExecutionState, TaskRow } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { closeExecution, type Metadata } from "../tasks/cancel-task.js";
import { currentExecution, skillOf, timeoutOf, withExecution } from "../tasks/lease.js";
import { lossesOf, MOST_LOSSES } from "../tasks/lost-attempts.js";
import { acceptResult } from "../tasks/result.js";
import { moveTask } from "../tasks/task-row.js";
import { timerFor } from "../transition/timers.js";
import type { Transition } from "../transition/transition.js";
import { giveUp } from "../workflow/drop-task.js";
import { failTask, succeed } from "../workflow/end-step.js";

/** A provider that asks for a longer wait than a year gets a year, so that times stay in range. */
export const LONGEST_RETRY_AFTER_MS = 365 * 24 * 60 * 60 * 1000;

/** Takes a worker's word on how its attempt ended. A result that is not valid gives a refusal. */
export function endAttempt(
  t: Transition,
  task: TaskRow,
  end: AttemptEnd,
  metadata: Metadata,
): Refusal | undefined {
  if (metadata.model !== undefined) noteModel(t, task.workflowId, metadata.model);
  switch (end.state) {
    case "SUCCEEDED":
      return takeResult(t, task, end, metadata);
    case "FAILED": {
      const error = { text: cleanText(end.error), code: end.code && cleanText(end.code) };
      afterFailure(
        t,
        closeExecution(t, task, "FAILED", metadata, error.text),
        error,
        end.retryable,
        end.retryAfterMs,
      );
      return undefined;
    }
    case "TIMED_OUT":
      timeOut(t, task, metadata);
      return undefined;
    case "WITHDRAWN": {
      const text = `The attempt did not begin: ${end.why}`;
      const closed = closeExecution(t, task, "CANCELLED", metadata, text);
      if (task.detail.doomed) afterFailure(t, closed, { text }, true);
      else retryAfter(t, closed, 0, text);
      return undefined;
    }
    case "CANCELLED":
      interrupt(t, task, "CANCELLED", "its worker shut down", metadata);
      return undefined;
  }
}

function takeResult(
  t: Transition,
  task: TaskRow,
  end: Extract<AttemptEnd, { state: "SUCCEEDED" }>,
  metadata: Metadata,
): Refusal | undefined {
  if (isStale(t, task)) {
    const why = "a fact that its role reads changed during the attempt";
    retryAfter(t, closeExecution(t, task, "CANCELLED", metadata, why), 0, why);
    return undefined;
  }
  let accepted;
  try {
    accepted = acceptResult(t.release(task), task, end, t.now);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const text = cleanText(`The result is not valid: ${error.message}`);
    afterFailure(t, closeExecution(t, task, "FAILED", metadata, text), { text }, true);
    return error;
  }
  const { result, evidence } = accepted;
  const closed = closeExecution(t, task, "SUCCEEDED", metadata);
  succeed(t, closed, result, { evidence, error: undefined });
  return undefined;
}

function isStale(t: Transition, task: TaskRow): boolean {
  if (!skillOf(t, task).fresh || task.detail.doomed) return false;
  const { type, ledger } = t.state.case;
  const { caseVersion } = currentExecution(task);
  const read = factsReadBy(t.release(task), task.role, type);
  return read.some((fact) => (own(ledger.changed, fact) ?? 0) > caseVersion);
}

/** The time of a running attempt is up: its timeout, or an external worker's lease. */
export function expireAttempt(t: Transition, task: TaskRow, { due }: Timer): void {
  const timeout = timeoutOf(t, task, currentExecution(task));
  if (timeout !== null && timeout <= due!) return timeOut(t, task, {});
  const { since = -Infinity, until = Infinity } = t.context.claimUptime ?? {};
  const wasAway = since > currentExecution(task).startedAt || until < due!;
  const isExcused = wasAway && !skillOf(t, task).unrepeatable;
  const executions = withExecution(task, { expiredAt: due!, ...(isExcused && { isExcused }) });
  interrupt(
    t,
    { ...task, detail: { ...task.detail, executions } },
    "LOST",
    "its lease ran out",
    {},
  );
}

export function reap(t: Transition, workers: readonly string[]): void {
  for (const { id } of t.state.running()) {
    const task = t.state.tables.tasks.get(id);
    if (task?.state !== "RUNNING" || task.kind === "EXTERNAL") continue;
    if (!workers.includes(currentExecution(task).worker)) continue;
    interrupt(t, task, "LOST", "its worker stopped answering", {});
  }
}

function timeOut(t: Transition, task: TaskRow, metadata: Metadata): void {
  const timeoutMs = task.detail.timeoutMs ?? skillOf(t, task).timeoutMs ?? 0;
  interrupt(t, task, "TIMED_OUT", `it timed out after ${msToDuration(timeoutMs)}`, metadata);
}

/** An attempt that gave no answer, and so may or may not have had its effect. */
function interrupt(
  t: Transition,
  task: TaskRow,
  state: ExecutionState,
  why: string,
  metadata: Metadata,
): void {
  const text = `The attempt did not finish: ${why}`;
  const closed = closeExecution(t, task, state, metadata, text);
  const { unrepeatable } = skillOf(t, task);
  if (task.detail.doomed && (unrepeatable || state === "TIMED_OUT")) return giveUp(t, closed, text);
  if (unrepeatable) return failTask(t, closed, { text, code: state }, { mustHold: true });
  if (state === "TIMED_OUT") return afterFailure(t, closed, { text, code: state }, true);
  if (lossesOf(closed.detail) < MOST_LOSSES) return retryAfter(t, closed, 0, text);
  const blame = `It seems to stop its worker: ${MOST_LOSSES} attempts in a row were lost, the last ones while it ran apart from other tasks`;
  afterFailure(t, closed, { text: blame, code: state }, false);
}

function afterFailure(
  t: Transition,
  task: TaskRow,
  error: Failure,
  retryable: boolean,
  askedMs = 0,
): void {
  if (task.detail.doomed) return giveUp(t, task, error.text);
  if (!retryable || !attemptsLeft(t, task)) return failTask(t, task, error);
  const { backoffMs, maxBackoffMs } = { ...skillOf(t, task).retry, ...task.detail.retry };
  const chance = parseInt(derive(t.context.seed, task.id).slice(0, 4), 16) / 0x10000;
  const jitter = t.context.exactTimes ? 1 : 1 + 0.2 * chance;
  const delay = backoffMs * 2 ** Math.min(counted(task) - 1, 64) * jitter;
  const capped = Math.round(Math.min(delay, Math.max(maxBackoffMs, backoffMs)));
  const asked = Math.ceil(Math.min(askedMs, LONGEST_RETRY_AFTER_MS));
  retryAfter(t, task, Math.max(capped, asked), error.text);
}

function retryAfter(t: Transition, task: TaskRow, delay: number, error: string): void {
  moveTask(t, task, "RETRY_WAIT", { detail: { error, timers: timerFor("retry", t.now + delay) } });
}

function counted(task: TaskRow): number {
  const { executions = [] } = task.detail;
  return executions.filter(({ state }) => state !== "CANCELLED" && state !== "LOST").length;
}

function attemptsLeft(t: Transition, task: TaskRow): boolean {
  return counted(task) < (task.detail.retry?.attempts ?? skillOf(t, task).retry.attempts);
}
