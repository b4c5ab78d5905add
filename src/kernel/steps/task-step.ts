import type { DoNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import type { Fields } from "../../values/value.js";
import { patched } from "../state/patched.js";
import { scopeAt, type PathCursor } from "../paths/cursor.js";
import type { Setting } from "../paths/step-kind.js";
import type { TaskRow } from "../rows.js";
import { barringStep } from "../tasks/four-eyes.js";
import { listen, listenersOf } from "../tasks/listen.js";
import { priorityAt } from "../tasks/priority.js";
import { moveTask, siteOf, type TaskSite } from "../tasks/task-row.js";
import { CaseScope } from "../transition/scope.js";
import { dropTask } from "../workflow/drop-task.js";
import { armStep } from "../workflow/step-timers.js";

/** Opens a step with the task that `create` makes, which then listens for the step's messages. */
export function openTask(
  cursor: PathCursor<DoNode>,
  parent: TaskRow | undefined,
  create: (site: TaskSite, scope: CaseScope) => TaskRow,
): TaskRow {
  const { t, path } = cursor;
  const { since, timers, follows, alerts } = parent ? path.open! : armStep(cursor);
  const scope = scopeAt(cursor);
  const site = siteOf(cursor, { timers }, parent, priorityAt(cursor, since));
  const task = listen(cursor, scope, assigned(cursor, create(site, scope)));
  t.put(
    "frames",
    patched(path, { status: "open", open: { since, timers, follows, alerts, child: task.id } }),
  );
  return task;
}

/** `assign` is worked out only as a task opens. From then on people decide who has it. */
function assigned(cursor: PathCursor<DoNode>, task: TaskRow): TaskRow {
  const { t, position } = cursor;
  const assignee =
    position.at.assign && scopeAt(cursor).evaluate<string | null>(position.at.assign);
  if (!assignee?.trim() || barringStep(cursor, assignee)) return task;
  if (Buffer.byteLength(assignee) > t.limits.keyBytes) {
    const limit = `${limitName("keyBytes")} is ${t.limits.keyBytes}`;
    throw new EvaluationError(`the name after \`assign\` is too long (${limit})`);
  }
  return moveTask(t, task, task.state, { assignee, audit: { assignee } });
}

export function cancelTaskStep(cursor: PathCursor<DoNode>, why: string, timedOut: boolean): Fields {
  dropTask(cursor, why, timedOut ? "CANCELLED" : "SUCCEEDED");
  return {};
}

/** The threads on which a step listens. */
export function threadSettings({ position }: PathCursor<DoNode>, scope: CaseScope) {
  const threads = listenersOf(position.at).flatMap(({ thread }, index) =>
    thread ? [[`thread ${index}`, () => scope.evaluate<Setting>(thread)] as const] : [],
  );
  return Object.fromEntries(threads);
}
