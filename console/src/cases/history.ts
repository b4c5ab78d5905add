import { useQuery } from "@tanstack/react-query";
import type { EventBody } from "../../../src/kernel/events";
import { CASE_EVENTS, type CaseAddress, type CaseEvent, type EventKind } from "../api/generated";
import { request } from "../api/request";
import { eventsOf, queries, useFollowing } from "../api/use-live";

/** An event whose data is typed by its kind. A partner is given only some of its fields. */
type TypedEvent<Kind extends EventKind = EventKind> = Omit<CaseEvent, "kind" | "data"> &
  EventBody<Kind>;

export type Happening<Kind extends EventKind = EventKind> = TypedEvent<Kind> & {
  /** The release that its process was on at the time. */
  readonly release: number | undefined;
  /** Its task was held until now. */
  readonly endsHold: boolean;
};

interface History {
  readonly events: readonly CaseEvent[];
  readonly hasMore: boolean;
}

/** Events never change, so each asking adds the next page to those that are here. */
export function useHistory({ type, key }: CaseAddress) {
  const queryKey = [CASE_EVENTS, type, key];
  const known = () => queries.getQueryData<History>(queryKey);
  const concerns = eventsOf({ type, key });
  useFollowing(queryKey, (notice) => !known()?.hasMore && concerns(notice));
  return useQuery({
    queryKey,
    gcTime: 0,
    structuralSharing: false,
    async queryFn(): Promise<History> {
      const events = known()?.events ?? [];
      const found = await request(CASE_EVENTS, { type, key, after: events.at(-1)?.cursor });
      const page = found.case?.events;
      const hasMore = page?.pageInfo.hasNextPage ?? false;
      return { events: [...events, ...(page?.nodes ?? [])], hasMore };
    },
  });
}

/** The events of each transition: its cause first, and then all that followed from it. */
export function transitionsOf(events: readonly CaseEvent[]): Happening[][] {
  const releases = new Map<string | null, number>();
  const heldTasks = new Set<string | null>();
  const transitions = new Map<number | null, Happening[]>();
  for (const event of events as readonly TypedEvent[]) {
    const { kind, data, processInstanceId: id, taskId, caseVersion } = event;
    if (kind === "CASE_ADVANCED" || (kind === "DELIVERY_CHANGED" && data.attempt)) continue;
    if (kind === "PROCESS_STARTED") releases.set(id, data.release);
    if (kind === "PROCESS_MIGRATED") releases.set(id, data.to);
    if (kind === "TASK_CHANGED" && data.held) heldTasks.add(taskId);
    const endsHold = kind === "TASK_CHANGED" && !data.held && heldTasks.delete(taskId);
    if (!transitions.has(caseVersion)) transitions.set(caseVersion, []);
    transitions.get(caseVersion)!.push({ ...event, release: releases.get(id), endsHold });
  }
  return [...transitions.values()].map(withoutPassingStates);
}

/**
 * That a step ran is no news beside how it ended. A `send` succeeds as soon as its delivery is
 * queued, so that is told by the delivery's event alone: it has not been sent yet.
 */
function withoutPassingStates(events: readonly Happening[]): Happening[] {
  const last = new Map(
    events.flatMap((it) => (it.kind === "TASK_CHANGED" ? [[it.taskId, it]] : [])),
  );
  const queued = new Set(
    events.flatMap((it) =>
      it.kind === "DELIVERY_CHANGED" && it.data.state === "ACCEPTED" ? [it.taskId] : [],
    ),
  );
  return events.filter((it) => {
    if (it.kind !== "TASK_CHANGED") return true;
    if (it.data.state === "RUNNING") return last.get(it.taskId) === it;
    return it.data.state !== "SUCCEEDED" || !queued.has(it.taskId);
  });
}
