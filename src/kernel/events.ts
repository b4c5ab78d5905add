import type { Fields } from "../values/value.js";
import type { Source, Time } from "./rows.js";

export const EVENT_KINDS = [
  ...(["MESSAGE_DISPATCHED", "FACTS_CHANGED", "RULE_FIRED"] as const),
  ...(["PROCESS_STARTED", "PROCESS_HELD", "PROCESS_RESUMED", "PROCESS_ENDING"] as const),
  ...(["PROCESS_COMPLETED", "PROCESS_FAILED", "PROCESS_CANCELLED", "PROCESS_MIGRATED"] as const),
  ...(["WORKFLOW_STARTED", "WORKFLOW_CHANGED", "WORKFLOW_HANDED_OFF"] as const),
  ...(["WORKFLOW_COMPLETED", "WORKFLOW_FAILED", "WORKFLOW_CANCELLED"] as const),
  ...(["TASK_CHANGED", "REVIEW_OPENED", "REVIEW_CHANGED", "REVIEW_DECIDED"] as const),
  ...(["DELIVERY_CHANGED", "ALERT_RAISED", "ALERT_RESOLVED", "RELEASE_DEPLOYED"] as const),
  ...(["DECISION_EVALUATED", "TOOL_CALLED", "CASE_ADVANCED"] as const),
];

export type EventKind = (typeof EVENT_KINDS)[number];

/**
 * Every transition has at least one event; CASE_ADVANCED stands in where nothing else tells of it.
 * `data` holds facts only in FACTS_CHANGED, as `{ facts }` with the new values of those that changed.
 * A long list that has only been added to is in `{ appended }` instead, with its new items.
 */
export interface CaseEvent extends Source {
  readonly kind: EventKind;
  /** The case's version after the transition. */
  readonly version: number;
  readonly at: Time;
  readonly actor: string | null;
  readonly data: Fields;
}
