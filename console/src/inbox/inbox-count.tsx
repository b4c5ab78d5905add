import { INBOX_COUNT } from "../api/generated";
import { kinds, useLive } from "../api/use-live";
import { formatNumber } from "../words/format";

export const TASK_EVENTS = kinds("TASK_CHANGED", "REVIEW_");

export function useInboxCount(): number | undefined {
  const { data } = useLive(INBOX_COUNT, {}, TASK_EVENTS);
  return data && data.reviews.totalCount + data.tasks.totalCount;
}

export function InboxCount() {
  const count = useInboxCount();
  return count ? <span className="count">{formatNumber(count)}</span> : null;
}
