import type { Trigger } from "../../ir/definition.js";
import { isFromFormerParty } from "../messages/senders-case.js";
import { cursorOf, scopeAt } from "../paths/cursor.js";
import { kindAt } from "../paths/step-kind.js";
import { runRules } from "../process/rules.js";
import type { DispatchRow, ProcessRow, TaskRow } from "../rows.js";
import { attach } from "../tasks/attachments.js";
import { listenersOf } from "../tasks/listen.js";
import { withEvidence } from "../tasks/result.js";
import { reviseReview } from "../tasks/review-task.js";
import { moveTask } from "../tasks/task-row.js";
import { hold } from "../transition/holds.js";
import { payloadAs } from "../transition/payloads.js";
import { tryOrUndo } from "../transition/scope.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { payloadType } from "../transition/definition-types.js";

/** The open waits and attachments that would take a message, oldest first. */
export function tasksMatching(t: Transition, dispatch: DispatchRow): TaskRow[] {
  const { message, payload, detail } = dispatch;
  const { tables, indexes } = t.state;
  const matching = [];
  for (const id of indexes.listeners.tasksFor(message!, payload, detail.thread, detail.waitToken)) {
    const task = tables.tasks.get(id)!;
    if (matches(t, task, dispatch)) matching.push(task);
  }
  return matching;
}

/** By type, token, thread and `where`. A `where` that cannot be evaluated holds, and does not match. */
export function matches(t: Transition, task: TaskRow, dispatch: DispatchRow): boolean {
  const { thread = null, waitToken } = dispatch.detail;
  if (waitToken !== undefined && waitToken !== task.detail.waitToken) return false;
  // Only a message that has been recorded can have outlasted its sender's time.
  if (dispatch.kind !== null && isFromFormerParty(t, task, dispatch)) return false;
  const cursor = cursorOf(t, task);
  if (cursor.workflow.progress.startedBy === dispatch.id) return false;
  const mark = t.mark();
  let isMatch = false;
  const problem = tryOrUndo(t, () => {
    isMatch = listenersOf(cursor.position.at).some(({ message, where }, index) => {
      const wanted = task.detail.listens![index]!.thread;
      if (message !== dispatch.message || (wanted !== undefined && wanted !== thread)) return false;
      return (
        !where ||
        scopeAt(cursor)
          .bind("it", payloadAs(t, cursor.release, dispatch))
          .evaluate(where)
      );
    });
  });
  if (!isMatch) t.rollBack(mark);
  if (problem !== undefined && !t.state.indexes.holds.has(task.id)) {
    const why = `${task.detail.workflow} is held at the \`where\` of \`${task.step}\`: ${problem}`;
    hold(t, taskSource(t, task), task.id, { on: "listener", id: task.id }, why);
  }
  return isMatch;
}

/** A wait ends with the message. Any other task goes on, with the message and its evidence added. */
export function deliver(t: Transition, task: TaskRow, dispatch: DispatchRow): void {
  const cursor = cursorOf(t, task);
  const { release } = cursor;
  const message = dispatch.message!;
  const payload = payloadAs(t, release, dispatch);
  const cited = release.linked.evidenceIn(
    payloadType(release.linked.get("message", message)),
    payload,
  );
  const evidence = withEvidence(task.detail.evidence, cited);
  const { wake } = kindAt(cursor);
  if (wake.message) return void wake.message(t, task, payload, { evidence });

  const detail = { evidence, ...attach(t, task, { message, payload }) };
  const change = { detail, audit: { attached: message } };
  const changed = moveTask(t, task, task.state, change);
  if (changed.detail.review) reviseReview(t, changed, "attachment");
}

export const isFor = (on: "begin" | "message", dispatch: DispatchRow) => (trigger: Trigger) =>
  trigger.on === on && trigger.message === dispatch.message;

/** Says whether an `on` rule of the instance fired. */
export function offerToRules(t: Transition, process: ProcessRow, dispatch: DispatchRow): boolean {
  const release = t.release(process);
  const fires = isFor("message", dispatch);
  const rules = release.linked.find("process", process.process)?.rules;
  if (!rules?.some((rule) => fires(rule.trigger))) return false;
  const value = payloadAs(t, release, dispatch);
  return runRules(t, process.id, { value, dispatch: dispatch.id, fires });
}
