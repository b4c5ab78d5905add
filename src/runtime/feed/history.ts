import type { Queryable } from "../../store/database.js";
import { readPruning } from "../../store/feed/prunings.js";
import { type HistoryRequest, readHistory } from "../../store/feed/read-history.js";
import { cursorPruned, type FeedEvent, isBefore, withCursors } from "./cursor.js";

export interface HistoryPage {
  readonly events: FeedEvent[];
  readonly hasMore: boolean;
  readonly isCut: boolean;
  /** The round of pruning that these events are left from. */
  readonly round: number;
}

/**
 * Reads from the table, unless events after the reader's place may have been pruned since `round`,
 * in which it got there. A reader who starts at the beginning has missed nothing, and gives none.
 */
export async function readHistoryPage(
  client: Queryable,
  request: HistoryRequest,
  { epoch, round }: { epoch: string; round: number | undefined },
): Promise<HistoryPage> {
  const { rows, hasMore, isCut } = await readHistory(client, request);
  // Read second, so that it knows of every pruning that the rows show.
  const pruning = await readPruning(client, request.tenant);
  const isNews = pruning && round !== undefined && pruning.round > round;
  if (isNews && isBefore(request.after, pruning)) throw cursorPruned();
  return { events: withCursors(epoch, rows, pruning), hasMore, isCut, round: pruning?.round ?? 0 };
}
