import { own } from "../../values/fields.js";
import type { EventData } from "../events.js";
import { reviewVersion } from "../state/review-version.js";
import { factsReadBy } from "../transition/facts.js";
import type { CaseRow, TaskRow } from "../rows.js";
import { byAge } from "../state/case-state.js";
import { taskSource } from "../transition/source.js";
import { Transition } from "../transition/transition.js";
import { createTask, reviseTask, type NewTask, type TaskSite } from "./task-row.js";

/** A role with more open reviews on a case has them revised all at once, with no row or event. */
const MOST_REVISED_SINGLY = 10;

export function createReview(site: TaskSite, task: Omit<NewTask, "kind" | "state">): TaskRow {
  const { t } = site.run;
  const detail = { review: { version: 1, caseVersion: t.version }, ...task.detail };
  const review = createTask(site, { kind: "REVIEW", state: "WAITING_REVIEW", ...task, detail });
  t.emit("REVIEW_OPENED", taskSource(t, review), { step: review.step, version: 1 });
  return review;
}

export function versionOfReview({ state }: Transition, task: TaskRow): number {
  return reviewVersion(task, state.case.ledger.revised);
}

/** Whoever has looked at the review must look again before deciding. */
export function reviseReview(
  t: Transition,
  task: TaskRow,
  because: EventData["REVIEW_CHANGED"]["because"],
): void {
  const version = versionOfReview(t, task) + 1;
  reviseTask(t, task, { review: { version, caseVersion: t.version } });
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
    const open = reviews.list(group, MOST_REVISED_SINGLY + 1).map((id) => tasks.get(id)!);
    const read = factsReadBy(t.release(open[0]!), open[0]!.role, type);
    const changed = Math.max(0, ...read.map((fact) => own(ledger.changed, fact) ?? 0));
    if (changed < t.version && !before.ledger.backlog) return [];
    if (changed <= (ledger.revised?.[group] ?? 0)) return [];
    if (open.length <= MOST_REVISED_SINGLY) {
      return open.filter(({ detail }) => detail.review!.caseVersion! < changed);
    }
    t.note({ revised: { ...t.state.case.ledger.revised, [group]: changed } });
    return [];
  });
  for (const task of byAge(stale)) reviseReview(t, task, "facts");
}
