import { WAITING_REVIEWS, WAITING_TASKS, type Waiting } from "../api/generated";
import { usePaged } from "../api/use-live";
import type { AskedList } from "../parts/loaded";
import { TASK_EVENTS } from "./inbox-count";

/** Reviews and human tasks as one list, by priority and then oldest first. */
export function useWaiting(assignee: string | null): AskedList<Waiting> {
  const reviews = usePaged(WAITING_REVIEWS, { assignee }, TASK_EVENTS);
  const tasks = usePaged(WAITING_TASKS, { assignee }, TASK_EVENTS);
  const both = [reviews, tasks];
  const lists = [reviews.data?.map((it) => it.task), tasks.data];
  // What is later than a list's last page waits for its next, which may have earlier items.
  const ends = lists.map((list, index) => both[index]!.hasNextPage && list?.at(-1));
  const isInOrder = (item: Waiting) => ends.every((end) => !end || byUrgency(item, end) <= 0);
  const all = lists.every((list) => list !== undefined)
    ? lists.flat().filter(isInOrder)
    : undefined;
  return {
    data: all?.sort(byUrgency),
    error: reviews.error ?? tasks.error,
    refetch: () => both.map((it) => it.refetch()),
    hasNextPage: both.some((it) => it.hasNextPage),
    isFetchingNextPage: both.some((it) => it.isFetchingNextPage),
    fetchNextPage: () => both.map((it) => it.hasNextPage && it.fetchNextPage()),
  };
}

function byUrgency(one: Waiting, other: Waiting): number {
  return other.priority - one.priority || one.createdAt.localeCompare(other.createdAt);
}
