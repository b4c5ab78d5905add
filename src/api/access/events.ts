import {
  EVENT_KINDS,
  PARTNER_VIEWS,
  type EventData,
  type EventKind,
  type PartnerView,
} from "../../kernel/events.js";
import { NO_SOURCE } from "../../kernel/transition/transition.js";
import type { Condition, FeedEvent } from "../../runtime/feed/feed.js";
import type { EventKey, EventSight } from "../../store/reads/event-sights.js";
import { seesEvent, type EventKinds } from "../../store/reads/viewer.js";
import { fieldOf, own } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import { batched } from "../batched.js";
import type { Viewpoint } from "../context.js";
import type { Access } from "./access.js";

export type Handover = "GAINED" | "LOST";

/** An event as one caller sees it. */
export type ShownEvent = FeedEvent & { readonly handover?: Handover | undefined };

/**
 * What is left of an event's `ownRole` fields where it tells of work that began in another party's
 * time. The others may quote that time. A kind with nothing left, and no `anyRole`, is hidden.
 */
const TAKEN_OVER: { readonly [Kind in EventKind]?: readonly (keyof EventData[Kind])[] } = {
  TASK_CHANGED: ["step", "state", "held", "attempt", "assignee", "attached", "awaited"],
  REVIEW_OPENED: ["step", "version"],
  REVIEW_CHANGED: ["step", "version", "because"],
  REVIEW_DECIDED: ["step", "version", "decision", "reason"],
};

const OWN = EVENT_KINDS.filter(
  (kind) => PARTNER_VIEWS[kind].ownRole && !PARTNER_VIEWS[kind].anyRole,
);

/** `seesEvent` has rules of its own for these. */
const CONDITIONAL: readonly EventKind[] = ["FACTS_CHANGED", "COMMENT_ADDED"];

export const SEEN_KINDS: EventKinds = {
  shared: EVENT_KINDS.filter((kind) => PARTNER_VIEWS[kind].anyRole && !CONDITIONAL.includes(kind)),
  own: OWN,
  quoting: OWN.filter((kind) => !TAKEN_OVER[kind]),
};

export function eventCondition(access: Access): Condition {
  return (bind) => seesEvent(access, bind, SEEN_KINDS);
}

const loadSight = batched((keys: readonly EventKey[], { store }, access) =>
  store.readEventSights(access, SEEN_KINDS, keys),
);

/** Those of the events that the caller sees, each cut to what they may read. */
export async function showEvents(
  context: Viewpoint,
  events: readonly FeedEvent[],
): Promise<readonly ShownEvent[]> {
  const { access } = context;
  // Skipping such an event would lose it, since the caller's cursor would move past it.
  if (events.some(({ kind }) => !(kind in PARTNER_VIEWS))) {
    const advice = "It is safe to try again on an upgraded process.";
    throw new Refusal(
      "UNAVAILABLE",
      `An event was written by a newer version of Waybill. ${advice}`,
    );
  }
  if (access.readsAll) return events;
  const sights = await Promise.all(
    events.map(async (event) => {
      const { commitId, offset } = event;
      return plainSight(access, event) ?? loadSight(context, { commitId, offset });
    }),
  );
  return events.flatMap((event, index) => {
    const sight = sights[index];
    return (sight && showEvent(access, sight, event)) ?? [];
  });
}

/** Most cases never change hands, and the facts that come with an event then tell all. */
function plainSight(access: Access, event: FeedEvent): EventSight | undefined {
  const mayHaveChangedHands = access.memberships.some(({ caseType, scope }) => {
    if (!scope || caseType !== event.caseType) return false;
    if (!Object.hasOwn(event.scope, scope.fact)) return true;
    const parties = own(event.parties, scope.fact);
    if (!parties) return false;
    const named = [fieldOf(event.scope, scope.fact) ?? null, scope.initial, ...parties];
    return named.some((party) => scope.values.includes(party));
  });
  if (mayHaveChangedHands) return undefined;
  const held = access.rolesOn(event.caseType ?? "", event.scope);
  return {
    roles: Object.fromEntries(held.map((role) => [role, true])),
    isGain: false,
    isLoss: false,
  };
}

function showEvent(access: Access, sight: EventSight, event: FeedEvent): ShownEvent | undefined {
  const roles = Object.keys(sight.roles);
  if (roles.length === 0) return sight.isLoss ? noticeOfLoss(event) : undefined;
  const { anyRole, ownRole, showsActor }: PartnerView = PARTNER_VIEWS[event.kind];
  const isOwn = event.role !== null && roles.includes(event.role);
  if (!anyRole && !(ownRole && isOwn)) return undefined;
  const isComment = event.kind === "COMMENT_ADDED";
  const isStaffsView = isComment && access.isStaffOn(event.caseType ?? "");
  const isAuthor = isOwn && event.actor === access.subject;
  if (isComment && !event.data.shared && !isStaffsView && !isAuthor) return undefined;
  const isTakenOver = isOwn && !sight.roles[event.role];
  const actor = showsActor || event.actor === access.subject ? event.actor : null;
  const taskId = isStaffsView || (isOwn && !(anyRole && isTakenOver)) ? event.taskId : null;
  if (event.kind === "FACTS_CHANGED") {
    const handover = sight.isGain ? "GAINED" : sight.isLoss ? "LOST" : undefined;
    const facts = access.cutFacts(event.caseType ?? "", roles, event.data.facts);
    const appended = access.cutFacts(event.caseType ?? "", roles, event.data.appended ?? {});
    const hasAppended = Object.keys(appended).length > 0;
    if (Object.keys(facts).length === 0 && !hasAppended && !handover) return undefined;
    const edited = event.data.edited?.filter(({ fact }) => Object.hasOwn(facts, fact)) ?? [];
    const data = { facts, ...(hasAppended && { appended }), ...(edited.length > 0 && { edited }) };
    return { ...event, actor, taskId, handover, data };
  }
  const ownFields: readonly string[] | undefined = isTakenOver ? TAKEN_OVER[event.kind] : ownRole;
  const isShown = (name: string) => anyRole?.includes(name) || (isOwn && ownFields?.includes(name));
  const data = Object.fromEntries(Object.entries(event.data).filter(([name]) => isShown(name)));
  return { ...event, actor, taskId, data } as ShownEvent;
}

/** It says which case has gone, and neither why nor to whom. */
function noticeOfLoss(event: FeedEvent): ShownEvent {
  const data = { facts: {} };
  return { ...event, ...NO_SOURCE, kind: "FACTS_CHANGED", actor: null, data, handover: "LOST" };
}
