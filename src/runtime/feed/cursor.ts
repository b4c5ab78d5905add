import type { EventRow, FeedLocation } from "../../store/feed/event-rows.js";
import type { Pruning } from "../../store/feed/prunings.js";
import { Refusal } from "../../values/refusal.js";

export interface FeedCursor extends FeedLocation {
  readonly epoch: string;
  /** For a place among pruned events: the round of pruning after which it was read. Else 0. */
  readonly round: number;
}

export type FeedEvent = EventRow & { readonly cursor: string };

const LAST_OFFSET = 2 ** 31 - 1;

/** The place after all of a commit's events. */
export function endOf(position: number): FeedLocation {
  return { position, offset: LAST_OFFSET };
}

export function isBefore(left: FeedLocation, right: FeedLocation): boolean {
  return (left.position - right.position || left.offset - right.offset) < 0;
}

export function encodeCursor(epoch: string, { position, offset }: FeedLocation, round = 0): string {
  const text = `${epoch}.${position}.${offset}${round === 0 ? "" : `.${round}`}`;
  return Buffer.from(text).toString("base64url");
}

export function decodeCursor(text: string): FeedCursor {
  const parts = /^(\w+)\.(\d{1,15})\.(\d+)(?:\.(\d+))?$/.exec(
    Buffer.from(text, "base64url").toString(),
  );
  const [, epoch = "", position, offset, round = 0] = parts ?? [];
  const cursor = {
    epoch,
    position: Number(position),
    offset: Number(offset),
    round: Number(round),
  };
  if (!parts || cursor.offset > LAST_OFFSET || encodeCursor(epoch, cursor, cursor.round) !== text) {
    const message = "`after` is not a cursor of the feed: take one from an event, or from `cursor`";
    throw new Refusal("BAD_USER_INPUT", message, ["after"]);
  }
  return cursor;
}

export function withCursors(
  epoch: string,
  rows: readonly EventRow[],
  pruning?: Pruning,
): FeedEvent[] {
  return rows.map((row) => {
    const round = pruning && isBefore(row, pruning) ? pruning.round : 0;
    return Object.assign(row, { cursor: encodeCursor(epoch, row, round) });
  });
}

export function cursorPruned(): Refusal {
  return new Refusal(
    "CURSOR_EXPIRED",
    "Events after the cursor have been pruned: read the current state again, and go on from a new `cursor`",
  );
}

export function cursorExpired(): Refusal {
  return new Refusal(
    "CURSOR_EXPIRED",
    "The cursor is from before the database was restored: read the current state again, and go on from a new `cursor`",
  );
}
