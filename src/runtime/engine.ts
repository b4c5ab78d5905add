import type { WebhookRequest } from "../connectors/receiver.js";
import type { Command } from "../kernel/commands.js";
import type { PostInput } from "../kernel/messages/address.js";
import type { Answer, Attempt, LinkedRelease } from "../kernel/outcome.js";
import type { CaseAddress, CaseRow, DispatchRow, Paused, Time, Within } from "../kernel/rows.js";
import type { Host } from "../executors/host.js";
import type { Config } from "../executors/config.js";
import type { Refusal } from "../values/refusal.js";
import type { Fields } from "../values/value.js";
import type { Erasure, ErasureRequest } from "./erasure/erase.js";
import type { TableCache } from "./tables/table-cache.js";

/**
 * The only way to change a case. A promise settles once the change is durable. It rejects with a
 * `Refusal`: UNAVAILABLE when the database is away, too many commands wait, or the engine stops.
 * Commands for one case apply in the order of their calls.
 */
export interface Engine {
  readonly releases: ReleaseSource;
  readonly tables: TableCache;
  /** What executors may ask of the engine. */
  readonly host: Host;
  /** Its handlers and tools. It may be replaced while the engine runs. */
  config: Config;
  /** Why it should be given no work just now, if it should not. */
  readonly unreadiness: string | undefined;
  /** The database is a restored copy, and all work waits for `db restored`. */
  readonly isRestored: boolean;
  /** By the database's clock. */
  now(): Time;
  publish(tenant: string, input: PublishInput, caller?: Caller): Promise<Published>;
  /** A message that is refused does not stop the others. */
  publishMany(
    tenant: string,
    inputs: readonly PublishInput[],
    caller?: Caller,
  ): Promise<(Published | Refusal)[]>;
  post(tenant: string, input: PostInput, caller?: Caller): Promise<Published>;
  /** Verifies a provider's webhook and stores it. Gives the text to acknowledge it with. */
  receive(tenant: string, channel: string, webhook: Webhook): Promise<string>;
  execute(tenant: string, address: CaseAddress, command: Command, guard?: Guard): Promise<Executed>;
  /** Settles once no worker will begin an attempt of the skill, or a send on the channel. */
  setPaused(tenant: string, request: PauseRequest): Promise<Paused>;
  erase(tenant: string, request: ErasureRequest): Promise<Erasure>;
  /** Leases external tasks, the most urgent first. */
  claim(tenant: string, request: ClaimRequest): Promise<Claimed[]>;
  /** Lets running attempts finish for a while, gives up the rest, and commits what is waiting. */
  stop(): Promise<void>;
}

export interface ReleaseSource {
  /** The newest, at most half a second out of date. Undefined before the first deploy. */
  current(tenant: string): Promise<LinkedRelease | undefined>;
  /** The newest that this process has heard of. A commit checks that it is still in force. */
  known(tenant: string): LinkedRelease | undefined;
  /** The newest as of this call. */
  refresh(tenant: string): Promise<LinkedRelease | undefined>;
  get(tenant: string, number: number): Promise<LinkedRelease | undefined>;
}

/**
 * Throws a `Refusal` if the caller may not act on the case as it is when their command is decided.
 * A case that does not exist yet has version 0. A repeat is a message whose id the case has already.
 */
export type Guard = (current: CaseRow, isRepeat: boolean) => void;

export interface Caller {
  readonly actor?: string | undefined;
  readonly guard?: Guard | undefined;
  /** A partner's message ids are apart from all others. */
  readonly party?: string | undefined;
  /** For a partner who may begin a case. See `Publish`. */
  readonly scopeFacts?: Fields | undefined;
  /** The cases that a partner's message by index may find. */
  readonly within?: Within | undefined;
  /** For a message out of a restored backup. See `Command`. */
  readonly repeatRiskMs?: number | undefined;
}

export interface PublishInput {
  readonly message: string;
  readonly payload: unknown;
  readonly id?: string | null | undefined;
  readonly formerId?: string | null | undefined;
  readonly thread?: string | null | undefined;
  readonly waitToken?: string | null | undefined;
}

export type Webhook = Pick<WebhookRequest, "method" | "headers" | "query" | "body">;

export interface Executed extends Answer {
  /** The case just after the command. */
  readonly case: CaseRow;
  /** The attempts that the command leased. */
  readonly started: readonly Attempt[];
}

export interface Published {
  /** Without its facts: a batch keeps all its answers until the last has come. */
  readonly case: Pick<CaseRow, "id" | "version">;
  readonly dispatch: DispatchRow;
  readonly duplicate: boolean;
}

export interface PauseRequest extends Omit<Paused, "at"> {
  readonly kind: "SKILL" | "CHANNEL";
  readonly target: string;
  readonly paused: boolean;
}

export interface ClaimRequest {
  /** `Skill`, or `Skill@2` for one version of it. */
  readonly skills: readonly string[];
  readonly limit: number;
  readonly leaseMs: number;
  /** How long to wait for work if there is none. */
  readonly waitMs: number;
  readonly worker: string;
  /** Ends the wait, when the caller has gone. */
  readonly signal?: AbortSignal | undefined;
}

export interface Claimed {
  readonly case: CaseRow;
  readonly attempt: Attempt;
}
