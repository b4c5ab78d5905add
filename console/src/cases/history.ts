import { useQuery } from "@tanstack/react-query";
import { CASE_EVENTS, type CaseAddress, type CaseEvent } from "../api/generated";
import { request } from "../api/request";
import { eventsOf, queries, useFollowing } from "../api/use-live";

/** An event, with the release that its process was on at the time. */
export type Happening = CaseEvent & { readonly release: number | undefined };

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
  const transitions = new Map<number | null, Happening[]>();
  for (const event of events) {
    const { kind, data, processInstanceId: id, caseVersion } = event;
    const release =
      kind === "PROCESS_STARTED" ? data.release : kind === "PROCESS_MIGRATED" && data.to;
    if (typeof release === "number") releases.set(id, release);
    if (kind === "CASE_ADVANCED" || (kind === "DELIVERY_CHANGED" && data.attempt)) continue;
    if (!transitions.has(caseVersion)) transitions.set(caseVersion, []);
    transitions.get(caseVersion)!.push({ ...event, release: releases.get(id) });
  }
  return [...transitions.values()].map(withoutPassingStates);
}

/** That a step ran is no news beside how it ended. */
function withoutPassingStates(events: readonly Happening[]): Happening[] {
  const last = new Map(
    events.flatMap((it) => (it.kind === "TASK_CHANGED" ? [[it.taskId, it]] : [])),
  );
  return events.filter(
    (it) => it.kind !== "TASK_CHANGED" || it.data.state !== "RUNNING" || last.get(it.taskId) === it,
  );
}
