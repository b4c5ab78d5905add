import type { Link } from "./connector.js";

/** The receiving side of a provider that calls no webhook, and has to be asked. */
export interface Poller<Settings = unknown> {
  /** The time between two polls. Undefined if a binding with these settings only sends. */
  everyMs(settings: Settings): number | undefined;
  /** Some of what has come since `from`, in order. It is called again at once if it gave any. */
  poll(from: PollStart, link: Link<Settings>): AsyncIterable<Polled>;
}

export interface PollStart {
  /** That of the last `Polled` which was stored, or null. */
  readonly cursor: unknown;
  /** When the channel was bound, in milliseconds since the epoch. */
  readonly boundAt: number;
  /** Nothing larger is to be read into memory. */
  readonly mostBytes: number;
}

/** Its items and its cursor are stored in one commit. */
export interface Polled {
  readonly items: readonly (PolledPost | PolledRecord)[];
  readonly cursor: unknown;
  /** When the provider got them. */
  readonly receivedAt?: number;
}

export interface PolledPost {
  readonly kind: "whole post";
  readonly id: string;
  readonly sender: string;
  readonly thread: string;
  readonly subject: string;
  readonly text: string;
  readonly files: readonly PolledFile[];
  /** For each part that is missing, why. */
  readonly lostFiles: readonly string[];
}

export interface PolledFile {
  readonly name: string;
  readonly mediaType: string;
  readonly bytes: Uint8Array;
}

/** What no router is to see. */
export interface PolledRecord {
  readonly kind: "record";
  readonly id: string;
  readonly content: string;
  readonly why: string;
  readonly alert: boolean;
}
