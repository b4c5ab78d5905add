import type { Fields, Value } from "../values/value.js";

/** The default export of `waybill.config.ts`. */
export interface Config {
  /** By a skill's `handler`. `Name@2` serves version 2 of the skill, and `Name` the others. */
  readonly handlers?: Readonly<Record<string, Handler>>;
  readonly tools?: Readonly<Record<string, Handler>>;
  /** By a skill's `model`. */
  readonly models?: Readonly<Record<string, ModelProfile>>;
  readonly channels?: Readonly<Record<string, ChannelSettings>>;
  /** The tenants that all of this is for; by default, every one. */
  readonly tenants?: readonly string[];
}

/** Taken from a method, so that a function which declares a narrower input still fits. */
export type Handler = { handle(input: Fields, task: TaskContext): unknown }["handle"];

/** An endpoint that speaks OpenAI's chat completions. */
export interface ModelProfile {
  /** By default `https://api.openai.com/v1`. */
  readonly baseUrl?: string;
  readonly model: string;
  /** The name of a secret, never the key itself. */
  readonly apiKeySecret?: string;
  readonly temperature?: number;
  /** The most that one answer may take. */
  readonly maxOutputTokens?: number;
  /** By default `max_completion_tokens` at OpenAI, and `max_tokens` elsewhere. */
  readonly maxTokensField?: "max_completion_tokens" | "max_tokens";
  /** How the server is told the result's shape; by default `json_schema`. */
  readonly responseFormat?: "json_schema" | "json_object" | "text";
  /** Whether schemas are sent as strict; by default true. */
  readonly strict?: boolean;
  /** More fields for the body of each request, such as `reasoning_effort`. */
  readonly extraBody?: Fields;
}

export interface ChannelSettings {
  readonly connector: string;
  readonly settings: Fields;
}

/** The second argument of a handler or a tool. Its functions may be destructured. */
export interface TaskContext {
  readonly tenant: string;
  readonly caseType: string;
  readonly caseKey: readonly string[];
  /** The task's id in the API. */
  readonly id: string;
  /** From 1. */
  readonly attempt: number;
  readonly skillVersion: number;
  /** The same for a task's attempts and follow-ups, and for nothing else. */
  readonly idempotencyKey: string;
  /** Aborted on timeout, cancellation or a lost lease. */
  readonly signal: AbortSignal;
  /** Those that the role reads, as they were when the attempt began. */
  readonly facts: Fields;
  /** The case's last messages, oldest first: as many as the role's `context` allows. */
  readonly messages: readonly CaseMessage[];
  /** The messages that `attach` had added when the attempt began. */
  readonly attached: readonly { readonly message: string; readonly payload: Value }[];
  readonly call: (tool: string, input?: unknown) => Promise<Value>;
  /** Reads evidence that the task was given. */
  readonly read: (evidenceId: string) => Promise<EvidenceFile>;
  /** Adds evidence that the task was given to that of its result. */
  readonly cite: (evidenceId: string) => void;
  /** Stores a file and gives its id, which the task may then cite or return. */
  readonly store: (bytes: Uint8Array, mediaType: string) => Promise<string>;
  readonly log: TaskLog;
}

export interface CaseMessage {
  readonly message: string;
  readonly payload: Fields;
  /** An ISO 8601 instant. */
  readonly at: string;
}

/** A file's bytes, with what is known of it. */
export type EvidenceFile = Buffer & {
  readonly mediaType: string;
  readonly sha256: string;
  readonly origin: string;
};

/** Takes what `console.log` takes. */
export type LogFunction = (...values: unknown[]) => void;
export type LogLevel = "debug" | "info" | "warn" | "error";

/** `log(...)` is `log.info(...)`. */
export type TaskLog = LogFunction & Readonly<Record<LogLevel, LogFunction>>;
