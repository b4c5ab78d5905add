import type { DoNode } from "../../ir/node.js";
import type { Fields, Value } from "../../values/value.js";
import { pathWith } from "../copies.js";
import { cursorOf, keysOf, resumeAt, scopeAt, type Cursor } from "../flow/cursor.js";
import { armTimers, deadlineOf, timeOf } from "../flow/timers.js";
import { addUndo } from "../flow/undo.js";
import { dropUndo, undoAwaited } from "../flow/unwind.js";
import type { OpenStep } from "../frames.js";
import { releaseHolds } from "../holds.js";
import type { TaskDetail, TaskRow } from "../rows.js";
import type { CaseScope } from "../scope.js";
import type { Transition } from "../transition.js";
import { listen } from "./listen.js";
import { openReview } from "./review.js";
import { openSend, sendResult } from "./send.js";
import { createTask, moveTask, type Site } from "./task-row.js";
import { openSkillTask } from "./task.js";

export function openStep(cursor: Cursor<DoNode>): void {
  const { t, place } = cursor;
  const { timers } = place.at;
  const armed = timers.length > 0 ? armTimers(scopeAt(cursor), timers, t.now) : [];
  openTask(cursor, { since: t.now, timers: armed });
}

/** Opens a step's task, or a follow-up with freshly evaluated arguments. Its timers run on. */
export function openTask(
  cursor: Cursor<DoNode>,
  open: Omit<OpenStep, "child">,
  parent?: TaskRow,
): TaskRow {
  const { t, path, place } = cursor;
  const scope = scopeAt(cursor);
  const task = listen(cursor, scope, createByKind(siteOf(cursor, open, parent), scope, place.at));
  const opened = { since: open.since, timers: open.timers, child: task.id };
  t.put("frames", pathWith(path, { status: "open", open: opened }));
  const { action } = place.at;
  if (action.kind !== "send" || action.await) return task;
  return succeed(t, task, sendResult(t, task.detail.deliveryId!, null));
}

export function siteOf(
  cursor: Cursor<DoNode>,
  open: Pick<OpenStep, "timers">,
  parent?: TaskRow,
): Site {
  const { path, place } = cursor;
  const dueAt = deadlineOf(place.at.timers, open.timers);
  return { flow: cursor, step: place.id, frameId: path.id, keys: keysOf(cursor), dueAt, parent };
}

function createByKind(site: Site, scope: CaseScope, node: DoNode): TaskRow {
  const { action } = node;
  switch (action.kind) {
    case "task":
      return openSkillTask(site, scope, action);
    case "wait":
      return createTask(site, { kind: "WAIT", state: "WAITING_INPUT" });
    case "review":
      return openReview(site, scope, action, node.type);
    case "send":
      return openSend(site, scope, action);
    case "sleep": {
      const dueAt = timeOf(scope, action.until, scope.now);
      const detail = { dueAt, wakeAt: dueAt };
      return createTask(site, { kind: "SLEEP", state: "WAITING_INPUT", detail });
    }
  }
}

/** Ends a task with a result that has been validated, and lets what waits for it go on. */
export function succeed(
  t: Transition,
  task: TaskRow,
  result: Value,
  detail?: Partial<TaskDetail>,
): TaskRow {
  const { doomed, undoId } = task.detail;
  if (task.detail.listens) releaseHolds(t, task.id, "its step has ended");
  const ended = moveTask(t, task, doomed?.end ?? "SUCCEEDED", { result, detail });
  const isVoid = task.skill !== null && !t.release(task).linked.get("skill", task.skill).result;
  const value = isVoid ? true : result;
  if (doomed) undoAwaited(t, doomed.undoId, value);
  else if (undoId !== undefined) dropUndo(t, undoId);
  else goOn(cursorOf(t, task), ended, value);
  return ended;
}

function goOn(cursor: Cursor<DoNode>, task: TaskRow, result: Value): void {
  const { place, release } = cursor;
  const isOwn = task.release === release.number;
  const value = isOwn ? result : release.linked.conform(place.at.type, result);
  if (place.at.undo) addUndo(cursor, { result: value });
  resumeAt(cursor, place.next, { [place.id]: value, ...whoAndWhy(task) });
}

/** What `actor(step)` and `reason(step)` give. */
export function whoAndWhy({ step, detail }: TaskRow): Fields | undefined {
  if (detail.actor === undefined) return undefined;
  return { [`${step}.actor`]: detail.actor, [`${step}.reason`]: detail.review?.reason ?? null };
}
