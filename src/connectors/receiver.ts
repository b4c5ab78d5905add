import type { Field } from "../values/type.js";
import type { HttpStream, Link } from "./connector.js";

/** A connector's receiving side. */
export interface Receiver<Settings = unknown> {
  /** Returns only if the request is the provider's own, judged on its raw bytes. */
  verify(request: WebhookRequest, link: Link<Settings>): Promise<void>;
  /** What a verified POST holds. If it throws, the request is recorded with an alert. */
  read(request: WebhookRequest, link: Link<Settings>): Contents | Promise<Contents>;
  /** The answer to a verified GET, for a provider that tries the address in that way. */
  greet?(request: WebhookRequest, link: Link<Settings>): Promise<string>;
  /** Opens a photo or a file that `read` named. By default its `source` is a URL. */
  download?(photo: Photo, link: Link<Settings>): Promise<HttpStream>;
}

export interface WebhookRequest {
  readonly method: string;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
  readonly query: Readonly<Record<string, string | string[] | undefined>>;
  readonly body: Buffer;
  /** When it came, in milliseconds since the epoch. */
  readonly now: number;
  /** The fields of a declared message. Throws if there is no such message. */
  readonly fieldsOf: (message: string) => readonly Field[];
}

/** A list is stored whole or not at all, and is handed on in its order. */
type Contents = Incoming | readonly Incoming[];

/** Its `id` is the same each time that the provider repeats it. */
export type Incoming = IncomingPost | IncomingMessage | IncomingEvent;

export interface IncomingPost {
  readonly kind: "post";
  readonly id: string;
  readonly sender: string;
  readonly thread: string;
  readonly text: string;
  readonly photos: readonly Photo[];
  readonly files?: readonly NamedFile[] | undefined;
  readonly album?: string | undefined;
}

export interface Photo {
  /** A URL, or whatever `download` understands. */
  readonly source: string;
  /** Where the provider names the type in the post and not in the download. */
  readonly mediaType?: string | undefined;
}

/** Any other file, such as a PDF. It is fetched as a photo is. */
export interface NamedFile extends Photo {
  readonly name: string;
}

export interface IncomingMessage {
  readonly kind: "message";
  readonly id: string;
  readonly message: string;
  readonly payload: unknown;
  /** What to record if it is refused, if not the request's body. */
  readonly content?: string | undefined;
}

/** Anything else, such as a read receipt. It is only recorded. */
export interface IncomingEvent {
  readonly kind: "event";
  /** Without one, it is known by its bytes. */
  readonly id?: string;
  readonly type: string;
  /** What to record, if not the request's body. */
  readonly content?: string | undefined;
  /** Why it could not be read. This raises an alert. */
  readonly fault?: string;
}
