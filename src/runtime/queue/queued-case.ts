import type { Command } from "../../kernel/commands.js";
import { ROUTER_CASE } from "../../kernel/messages/address.js";
import { knownIdsOf, messageIdOf } from "../../kernel/messages/known-ids.js";
import { isPartnersId } from "../../kernel/messages/message-id.js";
import type { LinkedRelease } from "../../kernel/outcome.js";
import type { DispatchRow, Ledger } from "../../kernel/rows.js";
import type { LeftOutValues } from "../../store/cases/left-out-values.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import type { CaseRef } from "../case-ref.js";
import type { Guard } from "../engine.js";
import type { Executed } from "../engine.js";
import type { TablesAtHand } from "../tables/table-cache.js";
import { COUNTED_BYTES } from "./case-memory.js";
import type { PendingChange } from "./pending-change.js";

/** The most commands of one case that share a write. */
export const COMMANDS_PER_WRITE = 256;

/** After one loss a case tries again in a batch, since its cache was probably just stale. */
export const LOSSES_BEFORE_LOCK = 2;

/** Most commands never look at kept messages, so no more than this are loaded until one does. */
const KEPT_AT_FIRST = 64;

/** The memory that a waiting command uses, apart from its message. */
export const REQUEST_BYTES = 2048;

export interface RequestOptions {
  /** The memory that it uses while it waits. The runtime's own commands are not counted. */
  readonly bytes?: number;
  readonly guard?: Guard | undefined;
  /** The server made up the message's id, so it need not be looked up. */
  readonly isNew?: boolean;
  /** The release that read the message, and how to read it again under a later one. */
  readonly reading?: { readonly release: number; again(release: LinkedRelease): Command };
  /** Another process has probably written the case. */
  readonly reload?: boolean;
  /** It gives the case what was kept for these values, or says that there is no more. */
  readonly owedFor?: Ledger["arriving"];
  /** Why a case is woken: its turn for a free slot has come, or any worker's job has. */
  readonly cause?: "turn" | "job";
}

export interface Request {
  readonly command: Command;
  readonly options: RequestOptions;
  /** Its number. The requests of a process are numbered in the order in which they were made. */
  readonly sequence: number;
  readonly queuedAt: number;
  readonly resolve: (executed: Executed) => void;
  readonly reject: (error: unknown) => void;
  answered: boolean;
}

/** A case with commands waiting. It is in one batch at a time, so one commit is in flight. */
export class QueuedCase {
  /** A request stays here until it is answered. */
  requests: Request[] = [];
  /** The case is in a batch: it is being loaded, decided or committed. */
  busy = false;
  /** The snapshot was current at some moment after the requests up to this one were made. */
  confirmedUpTo = 0;
  mustLoad = false;
  /** By message id: the dispatch that the case has, or null for none. Ids not here are unknown. */
  earlier: Map<string, DispatchRow | null> | undefined;
  /** One of its commands looks among the kept messages. */
  needsKept = false;
  /** Its next batch is one of its own, with no limit on the time that a statement takes. */
  isLarge = false;
  /** `CaseMemory` may have an entry for it. */
  isCounted: boolean;
  /** The memory that its load is waiting for. */
  neededMemory = 0;
  /** By name, with their sizes: the large values that its first command has tried to read. */
  wantedValues: Map<string, number> | undefined;
  /** The tables that its commands have tried to read, and those as its last load found them. */
  wantedTables: Set<string> | undefined;
  tables: TablesAtHand | undefined;
  /** That of its last snapshot. It is kept when the snapshot is dropped, to speed up the next load. */
  leftOut: LeftOutValues | undefined;
  /** It has had a write that counts only under the release in force. */
  needsRelease = false;
  /** Commits lost in a row. */
  losses = 0;
  /** How many of its batches have failed in a row. */
  failures = 0;
  /** This many commands are committed one at a time, to find the one whose write fails. */
  commandsToTryAlone = 0;
  /** A write that may or may not have committed. The snapshot assumes that it has. */
  unconfirmedCommit: PendingChange | undefined;

  constructor(
    readonly caseRef: CaseRef,
    public snapshot: Snapshot | undefined,
  ) {
    this.isCounted = snapshot !== undefined && snapshot.memory >= COUNTED_BYTES;
    this.leftOut = snapshot?.leftOut;
  }

  /** The kind of batch that it needs next. */
  get next(): "large" | "lock" | "confirm" | "load" | "commit" {
    if (this.isLarge || this.snapshot?.leftOut) return "large";
    if (this.losses >= LOSSES_BEFORE_LOCK || this.commandsToTryAlone > 0) return "lock";
    if (this.unconfirmedCommit) return "confirm";
    return this.needsLoad ? "load" : "commit";
  }

  private get needsLoad(): boolean {
    const [first] = this.requests;
    if (!this.snapshot || this.mustLoad || !first || this.mustCollectBefore(first)) return true;
    const unconfirmed = first.sequence > this.confirmedUpTo;
    return (
      (unconfirmed && (this.snapshot.shared || !!first.options.reload)) || this.mustLookUpId(first)
    );
  }

  /** How many kept messages to load, if not all. A router's are posts, which it always needs. */
  get mostKept(): number | undefined {
    return this.needsKept || this.caseRef.address.type === ROUTER_CASE ? undefined : KEPT_AT_FIRST;
  }

  /** Whether the case has come under values whose kept messages have yet to be read. */
  mustCollectBefore({ options }: Request): boolean {
    const arriving = this.snapshot?.state.case.ledger.arriving;
    return arriving !== undefined && arriving !== options.owedFor;
  }

  /** Whether only the database can say if the case already has the request's message. */
  mustLookUpId({ command, options }: Request): boolean {
    if (options.isNew || this.repeatedBy(command)) return false;
    return knownIdsOf(command).some(
      (id) => !this.earlier?.has(id) && this.snapshot?.messageIds?.has(id) !== false,
    );
  }

  /** The record of the message that a command repeats. */
  repeatedBy(command: Command): DispatchRow | undefined {
    for (const id of knownIdsOf(command)) {
      const dispatch = this.earlier?.get(id);
      if (!dispatch) continue;
      const isOwn = isPartnersId(id) === isPartnersId(messageIdOf(command) ?? "");
      const { sender } = dispatch.detail;
      if (isOwn || (sender !== undefined && sender === command.actor)) return dispatch;
    }
    return undefined;
  }

  /** The message ids of the commands that the next write may hold. */
  messageIds(): string[] {
    const next = this.requests.slice(0, COMMANDS_PER_WRITE);
    return [...new Set(next.flatMap(({ command }) => knownIdsOf(command)))];
  }
}

/** Whether it decodes input with the newest release, which must still be in force at commit. */
export function usesNewestRelease({ command }: Request): boolean {
  return ["publish", "post", "correctFacts", "migrate"].includes(command.kind);
}
