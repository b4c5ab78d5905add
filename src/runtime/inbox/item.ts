import type { PolledPost } from "../../connectors/poller.js";
import type { IncomingMessage, IncomingPost } from "../../connectors/receiver.js";
import type { Post } from "../../kernel/commands.js";

/** What the inbox keeps of a webhook or a poll. */
export type IncomingItem = IncomingPost | WholePostItem | MessageItem | RecordItem;

/** A post whose files are already stored. */
export interface WholePostItem extends Omit<PolledPost, "files"> {
  readonly files: readonly string[];
  readonly fileNames: readonly string[];
}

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
