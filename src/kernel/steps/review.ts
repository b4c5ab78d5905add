import type { DoNode } from "../../ir/node.js";
import { Refusal } from "../../values/refusal.js";
import type { Value } from "../../values/value.js";
import type { PersonCommand } from "../commands.js";
import { moveOpenTask } from "../migrate/tasks.js";
import { cursorAt, cursorOf, resumeAt, scopeAt, type PathCursor } from "../paths/cursor.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import type { TaskRow } from "../rows.js";
import { requireOwnOrFree } from "../tasks/assignee.js";
import { checkFourEyes } from "../tasks/four-eyes.js";
import { acceptResult, checkEnsures, withEvidence } from "../tasks/result.js";
import { createReview, versionOfReview } from "../tasks/review-task.js";
import { liveTask, moveTask, type TaskSite } from "../tasks/task-row.js";
import { releaseHolds } from "../transition/holds.js";
import type { CaseScope } from "../transition/scope.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { failPath } from "../workflow/end-path.js";
import { succeed, whoAndWhy } from "../workflow/end-step.js";
import { cancelTaskStep, openTask, threadSettings } from "./task-step.js";

type Decision = Extract<PersonCommand, { kind: "decideReview" }>;

/** `review`: a person's decision ends it. */
export const review: TaskStepKind<TaskStep<"review">> = {
  open: (cursor, parent) =>
    openTask(cursor, parent, (site, scope) => openReview(site, scope, cursor.position.at)),
  wake: {},
  cancel: cancelTaskStep,
  settings: threadSettings,
  migrate: (move, cursor, pick) =>
    moveOpenTask(move, cursor, pick, { candidate: cursor.position.at.action.candidate }),
};

function openReview(site: TaskSite, scope: CaseScope, { action, type }: TaskStep<"review">) {
  const input = scope.evaluate(action.candidate);
  const given = (action.evidence && scope.evaluate<string[] | null>(action.evidence)) ?? [];
  const evidence = withEvidence(undefined, [
    ...given,
    ...scope.release.linked.evidenceIn(type, input),
  ]);
  return createReview(site, { input, detail: { evidence } });
}

export function decideReview(t: Transition, command: Decision, cited?: readonly string[]): TaskRow {
  const task = liveTask(t, command.taskId);
  if (task.state !== "WAITING_REVIEW") throw new Refusal("CONFLICT", "The review is not open");
  const version = versionOfReview(t, task);
  const { decision, expectedVersion, reason } = command;
  if (version !== expectedVersion) {
    const versions = `is at version ${version}, not ${expectedVersion}`;
    throw new Refusal("CONFLICT", `The review has changed: it ${versions}`);
  }
  const cursor = cursorOf(t, task);
  checkFourEyes(cursor);
  requireOwnOrFree(t, task, command);
  if (decision === "REJECT" && !reason?.trim()) {
    throw new Refusal("BAD_USER_INPUT", "reason: a rejection needs one", ["reason"]);
  }
  // Where the candidate is optional, one that was forgotten would otherwise erase it.
  if (decision === "CORRECT" && command.correction === undefined) {
    throw new Refusal("BAD_USER_INPUT", "correction: CORRECT needs one", ["correction"]);
  }
  if (decision !== "CORRECT" && (command.correction ?? null) !== null) {
    const message = "correction: it is only taken with the decision CORRECT";
    throw new Refusal("BAD_USER_INPUT", message, ["correction"]);
  }

  const detail = { review: { version, decision, reason }, actor: t.actor ?? undefined };
  const audit = { step: task.step, version, decision, reason: reason ?? null };
  if (decision === "REJECT") {
    t.emit("REVIEW_DECIDED", taskSource(t, task), audit);
    releaseHolds(t, task.id, "its step has ended");
    return reject(cursor, moveTask(t, task, "SUCCEEDED", { detail }));
  }
  const raw = decision === "CORRECT" ? command.correction : task.input;
  const offered = { result: raw, evidence: cited };
  const { result, evidence } = acceptResult(t.release(task), task, offered, t.now);
  checkReviewRules(cursor, result);
  t.emit("REVIEW_DECIDED", taskSource(t, task), audit);
  return succeed(t, task, result, { evidence, ...detail });
}

export function checkReviewRules(cursor: PathCursor<DoNode>, value: Value): void {
  const { action } = cursor.position.at;
  if (action.kind !== "review") return;
  const scope = scopeAt(cursor).bind("it", value);
  checkEnsures(action.ensure, "it", (expression) => scope.evaluate(expression));
}

function reject(cursor: PathCursor<DoNode>, task: TaskRow): TaskRow {
  const { t, path, position } = cursor;
  const block = position.blocks.get("reject");
  resumeAt(cursor, block ?? position, { [position.id]: null, ...whoAndWhy(task) });
  const text = `\`${position.id}\` was rejected: ${task.detail.review!.reason}`;
  if (!block) failPath(cursorAt(t, path.id), { text });
  return task;
}
