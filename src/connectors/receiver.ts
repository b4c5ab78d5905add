import type { Fields } from "../values/value.js";
import type { HttpStream, Link } from "./connector.js";

/** A connector's receiving side. */
export interface Receiver<Settings = unknown> {
  /** Whether the request is the provider's own, judged on its raw bytes. */
  verify(request: WebhookRequest, link: Link<Settings>): Promise<boolean>;
  /** What a verified request holds. */
  parse(request: WebhookRequest, link: Link<Settings>): Promise<readonly IncomingPost[]>;
  /** Opens one of the photos that `parse` named. */
  download?(photo: string, link: Link<Settings>): Promise<HttpStream>;
}

export interface WebhookRequest {
  readonly method: string;
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly query: Fields;
  readonly body: Buffer;
}

export interface IncomingPost {
  readonly id: string;
  readonly sender: string;
  readonly thread: string;
  readonly text: string;
  readonly photos: readonly string[];
  readonly album?: string;
}
