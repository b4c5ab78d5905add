import type { Command } from "../../kernel/commands.js";
import { ROUTER_CASE } from "../../kernel/dispatch/address.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { CaseAddress, CaseRow, DispatchRow } from "../../kernel/rows.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import type { Executed } from "../engine.js";
import type { Draft } from "./draft.js";

/** The most commands of one case that share a write. */
export const COMMANDS_PER_WRITE = 256;

/** After one loss a case tries again in a batch, since its cache was probably just stale. */
export const LOSSES_BEFORE_LOCK = 2;

/** Most commands never look at kept messages, so no more than this are loaded until one does. */
const KEPT_AT_FIRST = 64;

/** What a waiting command takes up beyond its message. */
export const REQUEST_BYTES = 2048;

/** A case of a tenant. */
export interface Place {
  readonly tenant: string;
  readonly address: CaseAddress;
  /** Its name in this process's maps. */
  readonly name: string;
}

export function placeOf(tenant: string, address: CaseAddress): Place {
  return { tenant, address, name: `${tenant} ${address.type}${JSON.stringify(address.key)}` };
}

export interface RequestOptions {
  /** What it takes up while it waits. The runtime's own commands weigh nothing. */
  readonly bytes?: number;
  readonly guard?: ((current: CaseRow) => void) | undefined;
  /** The server made up the message's id, so it need not be looked up. */
  readonly isNew?: boolean;
  /** The release that read the message, and how to read it again under a later one. */
  readonly reading?: { readonly release: number; again(release: LinkedRelease): Command };
  /** Another process has probably written the case. */
  readonly reload?: boolean;
  /** It may lease tasks of this skill, as far as there are free slots. */
  readonly limited?: { readonly skill: string; readonly concurrency: number } | undefined;
  /** Why a case is woken: its turn for a free slot has come, or any worker's job has. */
  readonly cause?: "turn" | "job";
}

export interface Request {
  readonly command: Command;
  readonly options: RequestOptions;
  /** Its place among all the requests of the process. */
  readonly sequence: number;
  readonly queuedAt: number;
  readonly resolve: (executed: Executed) => void;
  readonly reject: (error: unknown) => void;
  answered: boolean;
}

/** The commands that wait for one case. It is in one phase at a time, so one commit at most. */
export class Line {
  /** Each stays here until it is answered. */
  requests: Request[] = [];
  /** Its commands are being read for, decided or committed. */
  busy = false;
  /** The snapshot was current at some moment after the requests up to this one were made. */
  confirmedUpTo = 0;
  mustLoad = false;
  /** By message id: the dispatch that the case has, or null for none. Ids not here are unknown. */
  earlier: Map<string, DispatchRow | null> | undefined;
  /** One of its commands looks among the kept messages. */
  needsKept = false;
  /** Commits lost in a row. */
  losses = 0;
  /** Rounds in a row that found the database away. */
  failures = 0;
  /** So many of the next commands go one at a time, to find the one whose write fails. */
  suspects = 0;
  /** A write that may or may not have committed. The snapshot assumes that it has. */
  doubt: Draft | undefined;

  constructor(
    readonly place: Place,
    public snapshot: Snapshot | undefined,
  ) {}

  /** The round that it needs. */
  get next(): "alone" | "doubt" | "load" | "commit" {
    const limited = this.requests[0]?.options.limited;
    if (limited || this.losses >= LOSSES_BEFORE_LOCK || this.suspects > 0) return "alone";
    if (this.doubt) return "doubt";
    return this.needsLoad ? "load" : "commit";
  }

  private get needsLoad(): boolean {
    const [first] = this.requests;
    if (!this.snapshot || this.mustLoad || !first) return true;
    const unconfirmed = first.sequence > this.confirmedUpTo;
    return (unconfirmed && (this.snapshot.shared || !!first.options.reload)) || this.lacksId(first);
  }

  /** How many kept messages to load, if not all. A router's are posts, which it always needs. */
  get mostKept(): number | undefined {
    return this.needsKept || this.place.address.type === ROUTER_CASE ? undefined : KEPT_AT_FIRST;
  }

  /** Whether it is unknown if the case already has the request's message. */
  lacksId({ command, options }: Request): boolean {
    const id = messageIdOf(command);
    if (id === undefined || options.isNew || this.earlier?.has(id)) return false;
    return this.snapshot?.messageIds?.has(id) !== false;
  }

  /** Those of the commands that the next write may hold. */
  messageIds(): string[] {
    const next = this.requests.slice(0, COMMANDS_PER_WRITE);
    return [...new Set(next.flatMap(({ command }) => messageIdOf(command) ?? []))];
  }
}

/** Whether it reads a value from outside by the newest release, which must then still be in force. */
export function usesNewestRelease({ command }: Request): boolean {
  return ["publish", "post", "correctFacts", "migrate"].includes(command.kind);
}

export function messageIdOf(command: Command): string | undefined {
  return command.kind === "publish" || command.kind === "post" ? command.messageId : undefined;
}
