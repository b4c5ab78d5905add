import type { Fields } from "../../values/value.js";
import { cursorOf, scopeAt } from "../flow/cursor.js";
import { hold } from "../holds.js";
import type { LinkedRelease } from "../outcome.js";
import type { DispatchRow, TaskRow } from "../rows.js";
import { tryOrUndo } from "../scope.js";
import { taskSource } from "../source.js";
import { listenersOf } from "../steps/listen.js";
import { succeed } from "../steps/open.js";
import { withEvidence } from "../steps/result.js";
import { reviseReview } from "../steps/review.js";
import { moveTask } from "../steps/task-row.js";
import type { Transition } from "../transition.js";
import { payloadType } from "../types.js";

/** A message as a release that is not the one that decoded it must read it. */
export function payloadAs(t: Transition, release: LinkedRelease, dispatch: DispatchRow): Fields {
  const decodedBy = dispatch.detail.decisions[0]?.release ?? t.releases.current.number;
  if (decodedBy === release.number) return dispatch.payload;
  const type = payloadType(release.linked.get("message", dispatch.message!));
  return release.linked.conform(type, dispatch.payload) as Fields;
}

/** The open waits and attachments that would take a message, oldest first. */
export function tasksMatching(t: Transition, dispatch: DispatchRow): TaskRow[] {
  const { message, payload, detail } = dispatch;
  const { tables, indexes } = t.state;
  const matching = [];
  for (const id of indexes.mailroom.tasksFor(message!, payload, detail.thread, detail.waitToken)) {
    const task = tables.tasks.get(id)!;
    if (matches(t, task, dispatch)) matching.push(task);
  }
  return matching;
}

/** By type, token, thread and `where`. A `where` that cannot be evaluated holds, and does not match. */
export function matches(t: Transition, task: TaskRow, dispatch: DispatchRow): boolean {
  const { thread = null, waitToken } = dispatch.detail;
  if (waitToken !== undefined && waitToken !== task.detail.waitToken) return false;
  const cursor = cursorOf(t, task);
  if (cursor.workflow.progress.startedBy === dispatch.id) return false;
  const mark = t.mark();
  let isMatch = false;
  const problem = tryOrUndo(t, () => {
    isMatch = listenersOf(cursor.place.at).some(({ message, where }, index) => {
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
  const { release } = cursorOf(t, task);
  const message = dispatch.message!;
  const payload = payloadAs(t, release, dispatch);
  const cited = release.linked.evidenceIn(
    payloadType(release.linked.get("message", message)),
    payload,
  );
  const evidence = withEvidence(task.detail.evidence, cited);
  if (task.kind === "WAIT") return void succeed(t, task, payload, { evidence });

  const attached = [...(task.detail.attached ?? []), { message, payload }];
  const change = { detail: { evidence, attached }, audit: { attached: message } };
  const changed = moveTask(t, task, task.state, change);
  if (changed.detail.review) reviseReview(t, changed, "attachment");
}
