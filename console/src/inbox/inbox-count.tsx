import type { Operation } from "../api/request";
import { kinds, useLive } from "../api/use-live";
import { formatNumber } from "../words/format";

const COUNT: Operation<Record<"reviews" | "tasks", { totalCount: number }>> = `{
  reviews(first: 0) { totalCount }
  tasks(kinds: [HUMAN], states: [WAITING_INPUT], first: 0) { totalCount }
}`;

export const TASK_EVENTS = kinds("TASK_CHANGED", "REVIEW_");

export function useInboxCount(): number | undefined {
  const { data } = useLive(COUNT, {}, TASK_EVENTS);
  return data && data.reviews.totalCount + data.tasks.totalCount;
}

export function InboxCount() {
  const count = useInboxCount();
  return count ? <span className="count">{formatNumber(count)}</span> : null;
}
