import type { IncomingMessage, IncomingPost } from "../../connectors/receiver.js";
import type { Post } from "../../kernel/commands.js";

/** What the inbox keeps of a webhook. */
export type Item = IncomingPost | MessageItem | RecordItem;

export interface MessageItem extends IncomingMessage {
  /** The event as it came, for the record if the message is refused. */
  readonly content: string;
}

/** An event that is no post, or a webhook that could not be used. */
export interface RecordItem extends NonNullable<Post["ignored"]> {
  readonly kind: "record";
  readonly id: string;
  readonly content: string;
}

export function actorOf(channel: string): string {
  return `webhook ${channel}`;
}
