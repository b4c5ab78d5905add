import type { DoNode, ReviewAction } from "../../ir/node.js";
import { own } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import type { PersonCommand } from "../commands.js";
import { detailWith, taskWith } from "../copies.js";
import type { EventData } from "../events.js";
import { factsReadBy } from "../facts.js";
import { cursorAt, cursorOf, resumeAt, scopeAt, type Cursor } from "../flow/cursor.js";
import { failPath } from "../flow/end-path.js";
import { releaseHolds } from "../holds.js";
import type { CaseRow, TaskRow } from "../rows.js";
import type { CaseScope } from "../scope.js";
import { taskSource } from "../source.js";
import { byAge } from "../state.js";
import type { Transition } from "../transition.js";
import { succeed, whoAndWhy } from "./open.js";
import { acceptResult, checkEnsures, withEvidence } from "./result.js";
import { createTask, liveTask, moveTask, type NewTask, type Site } from "./task-row.js";

type Decision = Extract<PersonCommand, { kind: "decideReview" }>;

export function openReview(
  site: Site,
  scope: CaseScope,
  action: ReviewAction,
  type: Type,
): TaskRow {
  const input = scope.evaluate(action.candidate);
  const given = (action.evidence && scope.evaluate<string[] | null>(action.evidence)) ?? [];
  const evidence = withEvidence(undefined, [
    ...given,
    ...scope.release.linked.evidenceIn(type, input),
  ]);
  return createReview(site, { input, detail: { evidence } });
}

export function createReview(site: Site, task: Omit<NewTask, "kind" | "state">): TaskRow {
  const { t } = site.flow;
  const detail = { review: { version: 1 }, ...task.detail };
  const review = createTask(site, { kind: "REVIEW", state: "WAITING_REVIEW", ...task, detail });
  t.emit("REVIEW_OPENED", taskSource(t, review), { step: review.step, version: 1 });
  return review;
}

/** Whoever has looked at the review must look again before deciding. */
export function reviseReview(
  t: Transition,
  task: TaskRow,
  because: EventData["REVIEW_CHANGED"]["because"],
): void {
  const version = task.detail.review!.version + 1;
  t.put("tasks", taskWith(task, { detail: detailWith(task.detail, { review: { version } }) }));
  t.emit("REVIEW_CHANGED", taskSource(t, task), { step: task.step, version, because });
}

/**
 * Revises the reviews whose role reads a fact that has changed since they were opened or revised.
 * Within a backlog, which no decision can overtake, this waits for its end. So the reviews of a
 * wide `each` are revised once, and not for each batch of branches that opens after them.
 */
export function reviseForFacts(t: Transition, before: CaseRow): void {
  const { type, ledger } = t.state.case;
  const { tasks } = t.state.tables;
  const { reviews } = t.state.indexes;
  const stale = reviews.keys().flatMap((group) => {
    const sample = tasks.get(reviews.oldest(group)!)!;
    const read = factsReadBy(t.release(sample), sample.role, type);
    const changed = Math.max(0, ...read.map((fact) => own(ledger.changed, fact) ?? 0));
    if (changed < t.version && !before.ledger.backlog) return [];
    // One that this transition opened has not been seen yet.
    const isStale = ({ id, version }: TaskRow) =>
      changed === t.version ? id <= before.ledger.lastId : version < changed;
    return reviews
      .list(group)
      .map((id) => tasks.get(id)!)
      .filter(isStale);
  });
  for (const task of byAge(stale)) reviseReview(t, task, "facts");
}

export function decideReview(t: Transition, command: Decision, cited?: readonly string[]): TaskRow {
  const task = liveTask(t, command.taskId);
  if (task.state !== "WAITING_REVIEW") throw new Refusal("CONFLICT", "The review is not open");
  const { version } = task.detail.review!;
  const { decision, expectedVersion, reason } = command;
  if (version !== expectedVersion) {
    const versions = `is at version ${version}, not ${expectedVersion}`;
    throw new Refusal("CONFLICT", `The review has changed: it ${versions}`);
  }
  const cursor = cursorOf(t, task);
  checkFourEyes(cursor);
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

export function checkFourEyes(cursor: Cursor<DoNode>): void {
  const { action } = cursor.place.at;
  if (action.kind !== "review" || cursor.t.actor === null) return;
  const scope = scopeAt(cursor);
  const step = action.otherThan.find((name) => scope.name(`${name}.actor`) === cursor.t.actor);
  if (step)
    throw new Refusal("FORBIDDEN", `Someone other than who did \`${step}\` must decide this`);
}

export function checkReviewRules(cursor: Cursor<DoNode>, value: Value): void {
  const { action } = cursor.place.at;
  if (action.kind !== "review") return;
  const scope = scopeAt(cursor).bind("it", value);
  checkEnsures(action.ensure, (expression) => scope.evaluate(expression));
}

function reject(cursor: Cursor<DoNode>, task: TaskRow): TaskRow {
  const { t, path, place } = cursor;
  const block = place.blocks.get("reject");
  resumeAt(cursor, block ?? place, { [place.id]: null, ...whoAndWhy(task) });
  const text = `\`${place.id}\` was rejected: ${task.detail.review!.reason}`;
  if (!block) failPath(cursorAt(t, path.id), { text });
  return task;
}
