import type { EventRow, Place } from "../../store/feed/event-rows.js";
import { Refusal } from "../../values/refusal.js";

export interface Cursor extends Place {
  readonly epoch: string;
}

export interface FeedEvent extends EventRow {
  readonly cursor: string;
}

const LAST_OFFSET = 2 ** 31 - 1;

/** The place after all of a commit's events. */
export function endOf(position: number): Place {
  return { position, offset: LAST_OFFSET };
}

export function isBefore(left: Place, right: Place): boolean {
  return (left.position - right.position || left.offset - right.offset) < 0;
}

export function encodeCursor(epoch: string, { position, offset }: Place): string {
  return Buffer.from(`${epoch}.${position}.${offset}`).toString("base64url");
}

export function decodeCursor(text: string): Cursor {
  const parts = /^(\w+)\.(\d{1,15})\.(\d+)$/.exec(Buffer.from(text, "base64url").toString());
  const [, epoch = "", position, offset] = parts ?? [];
  const cursor = { epoch, position: Number(position), offset: Number(offset) };
  if (!parts || cursor.offset > LAST_OFFSET || encodeCursor(epoch, cursor) !== text) {
    const message = "`after` is not a cursor of the feed: take one from an event, or from `cursor`";
    throw new Refusal("BAD_USER_INPUT", message, ["after"]);
  }
  return cursor;
}

export function withCursors(epoch: string, rows: readonly EventRow[]): FeedEvent[] {
  return rows.map((row) => Object.assign(row, { cursor: encodeCursor(epoch, row) }));
}

export function cursorExpired(): Refusal {
  return new Refusal(
    "CURSOR_EXPIRED",
    "The cursor is from before the database was restored: read the current state again, and go on from a new `cursor`",
  );
}
