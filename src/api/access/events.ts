import type { Condition, FeedEvent } from "../../runtime/feed/feed.js";
import { seesEvent, type EventSight } from "../../store/reads/viewer.js";
import type { Fields } from "../../values/value.js";
import type { Access } from "./access.js";

/** A kind that is in neither list is for those who read everything. */
const SIGHT: EventSight = {
  shared: [
    ...(["PROCESS_STARTED", "PROCESS_HELD", "PROCESS_RESUMED", "PROCESS_ENDING"] as const),
    ...(["PROCESS_COMPLETED", "PROCESS_FAILED", "PROCESS_CANCELLED", "PROCESS_MIGRATED"] as const),
    ...(["WORKFLOW_STARTED", "WORKFLOW_CHANGED", "WORKFLOW_HANDED_OFF"] as const),
    ...(["WORKFLOW_COMPLETED", "WORKFLOW_FAILED", "WORKFLOW_CANCELLED"] as const),
  ],
  own: [
    ...(["TASK_CHANGED", "REVIEW_OPENED", "REVIEW_CHANGED", "REVIEW_DECIDED"] as const),
    ...(["DELIVERY_CHANGED", "ALERT_RAISED", "ALERT_RESOLVED"] as const),
    ...(["DECISION_EVALUATED", "TOOL_CALLED"] as const),
  ],
};

/** Of the data of an instance's event, these say only which it is and how it stands. */
const STATE_FIELDS = ["process", "workflow", "state", "outcome"];

export function eventCondition(access: Access): Condition {
  return (bind) => seesEvent(access, bind, SIGHT);
}

/** The event as the caller, who holds `roles` on its case, sees it: cut, or not at all. */
export function cutEvent(access: Access, roles: readonly string[], event: FeedEvent): FeedEvent[] {
  if (access.readsAll) return [event];
  if (roles.length === 0 || event.caseType === null) return [];
  const actor = event.actor === access.subject ? event.actor : null;
  if (event.kind === "FACTS_CHANGED") {
    const facts = access.cutFacts(event.caseType, roles, event.data.facts as Fields);
    const appended = access.cutFacts(event.caseType, roles, (event.data.appended ?? {}) as Fields);
    const hasAppended = Object.keys(appended).length > 0;
    if (Object.keys(facts).length === 0 && !hasAppended) return [];
    const taskId = access.seesWorkOf(event.role, roles) ? event.taskId : null;
    return [{ ...event, actor, taskId, data: { facts, ...(hasAppended && { appended }) } }];
  }
  if (SIGHT.own.includes(event.kind)) {
    if (!access.seesWorkOf(event.role, roles)) return [];
    // Only a review's reason is the role's own. A rule that cancels may quote any fact in its.
    const { reason: _, ...data } = event.data;
    return [event.kind === "REVIEW_DECIDED" ? event : { ...event, actor, data }];
  }
  if (!SIGHT.shared.includes(event.kind)) return [];
  const shown = access.seesWorkOf(event.role, roles) ? [...STATE_FIELDS, "output"] : STATE_FIELDS;
  const data = Object.entries(event.data).filter(([name]) => shown.includes(name));
  return [{ ...event, actor, taskId: null, data: Object.fromEntries(data) }];
}

/** For a subscriber, whose events come with the facts that `access.scopeFacts` names. */
export function admitEvents(access: Access, events: readonly FeedEvent[]): readonly FeedEvent[] {
  if (access.readsAll) return events;
  return events.flatMap((event) =>
    cutEvent(access, access.rolesOn(event.caseType ?? "", event.scope), event),
  );
}
