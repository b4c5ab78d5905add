import { WAITING_TASKS, type Waiting } from "../api/generated";
import { kinds, usePaged } from "../api/use-live";
import type { AskedList } from "../parts/loaded";
import { useSession } from "../shell/session";
import { words } from "./words";

const FILTERS = ["role", "step", "assignee", "overdue"];

export function isFiltered(query: URLSearchParams): boolean {
  return FILTERS.some((name) => query.has(name));
}

/** An empty list must not say that nothing waits, if it only hides what does. */
export function emptyNoteOf(query: URLSearchParams): string {
  return isFiltered(query) || query.has("only") ? words.noMatch : words.empty;
}

/** The filters and the order are in the address. */
export function useFilter(query: URLSearchParams) {
  const { me } = useSession();
  const only = query.get("only");
  return {
    role: query.get("role"),
    step: query.get("step"),
    assignee: only === "mine" ? me.subject : query.get("assignee"),
    assigned: only === "free" ? false : null,
    overdue: query.has("overdue") || null,
    byPriority: query.get("order") !== "due",
  };
}

/** Reviews and human tasks. */
export function useWaiting(query: URLSearchParams): AskedList<Waiting> {
  return usePaged(WAITING_TASKS, useFilter(query), kinds("TASK_", "REVIEW_", "TIMER_MOVED"));
}
