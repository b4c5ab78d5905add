import { loaded } from "../../values/left-out.js";
import { sizeOf } from "../../values/size-of.js";
import type { Attachments } from "../frames.js";
import type { AttachedMessage, TaskDetail, TaskRow } from "../rows.js";
import { patched } from "../state/patched.js";
import type { Transition } from "../transition/transition.js";

/*
 * A task's row is written again with each message that is attached to it. So it has only the newest
 * few, and the earlier ones are in frames that never change.
 */

const MOST_BYTES_IN_ROW = 1024;

/** The change to the task's detail. */
export function attach(t: Transition, task: TaskRow, added: AttachedMessage): Partial<TaskDetail> {
  const attached = [...(task.detail.attached ?? []), added];
  const bytes = sizeOf(attached);
  if (bytes <= MOST_BYTES_IN_ROW) return { attached };
  t.put("frames", { kind: "attachments", id: t.newId(), live: true, taskId: task.id, attached });
  return {
    attached: undefined,
    earlierAttachedBytes: (task.detail.earlierAttachedBytes ?? 0) + bytes,
  };
}

/** The task as an attempt is given it, with all its messages. This is never written. */
export function withAllAttached(t: Transition, task: TaskRow): TaskRow {
  if (task.detail.earlierAttachedBytes === undefined) return task;
  const lists = [...framesOf(t, task), task.detail].map(({ attached = [] }) => loaded(attached));
  return patched(task, { detail: patched(task.detail, { attached: lists.flat() }) });
}

/** Once a task has ended no attempt needs them, and each message is still in its own row. */
export function dropAttachments(t: Transition, task: TaskRow): void {
  if (task.detail.earlierAttachedBytes === undefined) return;
  for (const frame of framesOf(t, task)) t.drop(frame);
}

function framesOf({ state }: Transition, task: TaskRow): Attachments[] {
  return state.indexes.named.list(task.id).map((id) => state.frame("attachments", id)!);
}
