import { WAITING_REVIEWS, WAITING_TASKS, type Waiting } from "../api/generated";
import { usePaged } from "../api/use-live";
import type { AskedList } from "../parts/loaded";
import { TASK_EVENTS } from "./inbox-count";

/** Reviews and human tasks as one list, oldest first. */
export function useWaiting(assignee: string | null): AskedList<Waiting> {
  const reviews = usePaged(WAITING_REVIEWS, { assignee }, TASK_EVENTS);
  const tasks = usePaged(WAITING_TASKS, { assignee }, TASK_EVENTS);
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
