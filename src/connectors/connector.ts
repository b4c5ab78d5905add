import type { LookupFunction } from "node:net";
import type { Readable } from "node:stream";
import type { Config, EvidenceFile } from "../executors/config.js";
import type { LastPost } from "../store/inbox/last-post.js";
import type { Fields } from "../values/value.js";
import type { Poller } from "./poller.js";
import type { Receiver } from "./receiver.js";

export interface ConnectorConfig extends Config {
  /** Connectors of one's own, by the name that a binding gives. */
  readonly connectors?: Readonly<Record<string, Connector>>;
}

/** One kind of outside service. */
export interface Connector<Settings = unknown> {
  /**
   * Checks a binding's settings and fills in their defaults, or throws an error that says what is
   * wrong. It is not given `to`, `timeoutSeconds` and `attempts`, which every binding may have.
   */
  settings?(given: Fields): Settings;
  /** The parameters that a channel must have, to be bound with these settings. */
  needs?(settings: Settings): readonly string[];
  /**
   * Hands a command to the provider, once. A throw makes it UNKNOWN, unless it comes from the
   * link and no request has left.
   */
  send(command: Outgoing, link: Link<Settings>): Promise<SendResult>;
  /** Asks the provider about a command that is UNKNOWN. Gives its receipt if it is found. */
  lookUp?(command: Outgoing, link: Link<Settings>): Promise<string | undefined>;
  /** For a provider that drops what comes too fast without saying so. */
  pace?(settings: Settings): Pace;
  /** How many attempts a worker may have under way for one binding. */
  atOnce?(settings: Settings): number;
  /** A token that lapses if it is not used. Asked for hourly, where there is a `refreshTokenSecret`. */
  lapsingToken?(link: Link<Settings>): Promise<TokenSource>;
  readonly receiver?: Receiver<Settings>;
  readonly poller?: Poller<Settings>;
}

/** A destination gets `burst` commands at once, and then one in every `everyMs`. */
export interface Pace {
  readonly burst: number;
  readonly everyMs: number;
}

export interface Outgoing {
  /** The `id` of the `send` step's result. */
  readonly id: string;
  readonly channel: string;
  /** The step's `to`, or else the binding's. */
  readonly to: string | undefined;
  readonly payload: Fields;
  /** The payload's fields that are `Decimal`s, which JSON does not tell from text. */
  readonly decimals: readonly string[];
  /** The ids of the `Evidence` in the payload. */
  readonly evidence?: readonly string[] | undefined;
  readonly idempotencyKey: string;
  /** From 1. */
  readonly attempt: number;
  /** An operator has asked for it again, and an earlier attempt may have arrived. */
  readonly resent: boolean;
}

export type SendResult =
  | { readonly state: "SENT"; readonly receipt: string }
  /** Only if it is certain that the provider did not act on it. */
  | {
      readonly state: "FAILED";
      readonly error: string;
      readonly retryable?: boolean;
      /** With `retryable`: it will keep failing until someone acts, so they are told at once. */
      readonly needsPerson?: boolean;
      readonly retryAfterMs?: number | undefined;
    }
  | {
      readonly state: "UNKNOWN";
      readonly error: string;
      readonly retryAfterMs?: number | undefined;
    };

/** What a connector works with, for one call under one binding. */
export interface Link<Settings = unknown> {
  readonly tenant: string;
  readonly settings: Settings;
  /** Aborted when nobody waits for the answer any more. */
  readonly signal: AbortSignal;
  /** Reads a secret by its name. Its value is struck from whatever the call reports. */
  readonly secret: (name: string) => Promise<string>;
  /** One request under the egress rule. It is never repeated, and only a GET is redirected. */
  readonly request: (request: HttpRequest) => Promise<HttpAnswer>;
  /** The same, for an answer of any size. Its body must be read or destroyed. */
  readonly stream: (request: HttpRequest) => Promise<HttpStream>;
  /** An access token that all workers share, and only one at a time renews. */
  readonly token: (source: TokenSource, stale?: string) => Promise<string>;
  /** The `lookup` that puts a socket of the connector's own under the egress rule. */
  readonly lookup: (host: string, port: number) => LookupFunction;
  /** Calls back when the attempt's time is up. Nothing may begin to leave after that. */
  readonly onExpiry: (listener: () => void) => void;
  /** A stored file of the tenant. */
  readonly evidence: (id: string) => Promise<EvidenceFile | undefined>;
  /** What a reply to this thread answers. */
  readonly lastPost: (channel: string, thread: string) => Promise<LastPost | undefined>;
}

export interface HttpRequest {
  readonly url: string | URL;
  /** By default POST if there is a body, and else GET. */
  readonly method?: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  readonly headers?: Readonly<Record<string, string | undefined>>;
  readonly body?: string;
  /** A body to be sent as JSON, or as a form. */
  readonly json?: unknown;
  readonly form?: Readonly<Record<string, string>>;
}

export interface HttpHead {
  readonly status: number;
  /** By their names in lower case. */
  readonly headers: Readonly<Record<string, string | string[] | undefined>>;
}

export interface HttpAnswer extends HttpHead {
  /** Empty if the body broke off or was too large. */
  readonly text: string;
  /** Undefined unless the body is JSON. */
  readonly json: unknown;
}

export interface HttpStream extends HttpHead {
  readonly body: Readable;
}

export interface TokenSource {
  /** Holds a secret. The token is stored under it and encrypted with it. */
  readonly credential: string;
  /** `refreshToken` is that of the last grant, if there was one. */
  renew(refreshToken: string | undefined): Promise<Grant>;
}

export interface Grant {
  readonly accessToken: string;
  readonly expiresInSeconds: number;
  readonly refreshToken?: string;
}
