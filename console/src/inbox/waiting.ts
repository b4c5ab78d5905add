import { PAGE_INFO, PLACE, type Placed } from "../api/shapes";
import { usePaged, type ListOperation } from "../api/use-live";
import type { AskedList } from "../parts/loaded";
import { TASK_EVENTS } from "./inbox-count";

export interface Waiting extends Placed {
  readonly id: string;
  readonly step: string;
  readonly skill: string | null;
  readonly assignee: string | null;
  readonly createdAt: string;
}

const ITEM = `id step skill assignee createdAt ${PLACE}`;

const REVIEWS: ListOperation<{ task: Waiting }> = `query ($assignee: String, $after: String) {
  list: reviews(assignee: $assignee, after: $after) { nodes { task { ${ITEM} } } ${PAGE_INFO} }
}`;

const TASKS: ListOperation<Waiting> = `query ($assignee: String, $after: String) {
  list: tasks(kinds: [HUMAN], states: [WAITING_INPUT], assignee: $assignee, after: $after) {
    nodes { ${ITEM} } ${PAGE_INFO}
  }
}`;

/** Reviews and human tasks as one list, oldest first. */
export function useWaiting(assignee: string | null): AskedList<Waiting> {
  const reviews = usePaged(REVIEWS, { assignee }, TASK_EVENTS);
  const tasks = usePaged(TASKS, { assignee }, TASK_EVENTS);
  const both = [reviews, tasks];
  const all = reviews.data && tasks.data && [...reviews.data.map((it) => it.task), ...tasks.data];
  return {
    data: all?.sort((one, other) => one.createdAt.localeCompare(other.createdAt)),
    error: reviews.error ?? tasks.error,
    refetch: () => both.map((it) => it.refetch()),
    hasNextPage: both.some((it) => it.hasNextPage),
    isFetchingNextPage: both.some((it) => it.isFetchingNextPage),
    fetchNextPage: () => both.map((it) => it.hasNextPage && it.fetchNextPage()),
  };
}
