import { EVENT_KINDS, PARTNER_VIEWS, type PartnerView } from "../../kernel/events.js";
import type { Condition, FeedEvent } from "../../runtime/feed/feed.js";
import { seesEvent, type EventSight } from "../../store/reads/viewer.js";
import type { Access } from "./access.js";

/** `seesEvent` has a rule of its own for FACTS_CHANGED. */
const SIGHT: EventSight = {
  shared: EVENT_KINDS.filter((kind) => PARTNER_VIEWS[kind].anyRole && kind !== "FACTS_CHANGED"),
  own: EVENT_KINDS.filter((kind) => PARTNER_VIEWS[kind].ownRole && !PARTNER_VIEWS[kind].anyRole),
};

export function eventCondition(access: Access): Condition {
  return (bind) => seesEvent(access, bind, SIGHT);
}

/** The event as the caller, who holds `roles` on its case, sees it: cut, or not at all. */
export function cutEvent(access: Access, roles: readonly string[], event: FeedEvent): FeedEvent[] {
  if (access.readsAll) return [event];
  if (roles.length === 0 || event.caseType === null) return [];
  const { anyRole, ownRole, showsActor }: PartnerView = PARTNER_VIEWS[event.kind];
  const isOwn = access.seesWorkOf(event.role, roles);
  if (!anyRole && !(ownRole && isOwn)) return [];
  const actor = showsActor || event.actor === access.subject ? event.actor : null;
  const taskId = isOwn ? event.taskId : null;
  if (event.kind === "FACTS_CHANGED") {
    const facts = access.cutFacts(event.caseType, roles, event.data.facts);
    const appended = access.cutFacts(event.caseType, roles, event.data.appended ?? {});
    const hasAppended = Object.keys(appended).length > 0;
    if (Object.keys(facts).length === 0 && !hasAppended) return [];
    return [{ ...event, actor, taskId, data: { facts, ...(hasAppended && { appended }) } }];
  }
  const isShown = (name: string) => anyRole?.includes(name) || (isOwn && ownRole?.includes(name));
  const data = Object.fromEntries(Object.entries(event.data).filter(([name]) => isShown(name)));
  return [{ ...event, actor, taskId, data } as FeedEvent];
}

/** For a subscriber, whose events come with the facts that `access.scopeFacts` names. */
export function admitEvents(access: Access, events: readonly FeedEvent[]): readonly FeedEvent[] {
  if (access.readsAll) return events;
  return events.flatMap((event) =>
    cutEvent(access, access.rolesOn(event.caseType ?? "", event.scope), event),
  );
}
