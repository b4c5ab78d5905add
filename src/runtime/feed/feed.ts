import type { Logger } from "pino";
import type { EventKind } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import type { Database } from "../../store/database.js";
import type { ByteLimit, EventRows } from "../../store/feed/event-rows.js";
import {
  type Condition,
  type EventFilter,
  type HistoryRequest,
  readCaseHistories,
} from "../../store/feed/read-history.js";
import { type FeedHead, sequenceCommits } from "../../store/feed/sequence.js";
import { type Loop, Loops } from "../loops.js";
import { Routine } from "../routine.js";
import {
  type FeedCursor,
  cursorExpired,
  cursorPruned,
  decodeCursor,
  encodeCursor,
  endOf,
  type FeedEvent,
  withCursors,
} from "./cursor.js";
import { checkFilter } from "./filter.js";
import { type HintWatcher, listenForHeads } from "./hints.js";
import { readHistoryPage } from "./history.js";
import { Reader } from "./reader.js";
import { Sequencer } from "./sequencer.js";
import { Subscription, type SubscriptionRequest } from "./subscription.js";

export type { Condition, EventFilter, FeedEvent, SubscriptionRequest };

export interface FeedOptions {
  readonly database: Database;
  /** For LISTEN, which needs a session of its own: it must not go through a transaction pooler. */
  readonly listenUrl: string;
  readonly log: Logger;
}

export interface PageRequest {
  readonly tenant: string;
  readonly filter?: EventFilter | null | undefined;
  /** Without it, from the feed's beginning. */
  readonly after?: string | null | undefined;
  readonly first: number;
  readonly mostBytes?: ByteLimit | undefined;
  readonly condition?: Condition | undefined;
  readonly fewCases?: HistoryRequest["fewCases"];
  readonly oldestCase?: HistoryRequest["oldestCase"];
}

/** A page of very large events may be shorter than was asked for, and still have a next. */
export interface EventPage {
  readonly events: readonly FeedEvent[];
  readonly hasNextPage: boolean;
  readonly isCut: boolean;
}

/** Finds the commits of a process that died before sequencing them, and any hint that was lost. */
const POLL_MS = 1000;

/** Commits that no subscriber here waits for are sequenced together, for those elsewhere. */
const GATHER_MS = 15;

/** Each time that this much has been read, subscribers that are not reading drop their events. */
const SWEEP_BYTES = 8 * 1024 * 1024;
/** The memory that an event uses, apart from its data. */
const EVENT_BYTES = 400;

/** All tenants' events, in one order that every process agrees on. */
export class Feed {
  readonly #database: Database;
  readonly #loops: Loops;
  readonly #sequencing: Loop;
  readonly #reading: Loop;
  readonly #sequencer: Sequencer;
  readonly #subscriptions = new Set<Subscription>();
  readonly #closing = new AbortController();
  readonly #listening: Promise<void>;
  readonly #poll: Routine;
  readonly #watchers: (() => void)[] = [];
  readonly #erasureWatchers: HintWatcher["erased"][] = [];
  #gathering: NodeJS.Timeout | undefined;
  #reader: Reader;
  #bytesSinceSweep = 0;

  static async open(options: FeedOptions): Promise<Feed> {
    return new Feed(options, await sequenceCommits(options.database));
  }

  private constructor({ database, listenUrl, log }: FeedOptions, head: FeedHead) {
    this.#database = database;
    this.#loops = new Loops(log);
    this.#sequencing = this.#loops.add("the feed's sequencer");
    this.#reading = this.#loops.add("the feed's reader");
    this.#reader = this.#newReader(head);
    this.#sequencer = new Sequencer(database, head, {
      advanced: () => this.#advanced(),
      reset: () => this.#reset(),
    });
    this.#poll = new Routine(this.#sequencing, POLL_MS, this.#sequencer.catchUp);
    this.#poll.within(POLL_MS);
    this.#listening = listenForHeads(
      database.primaryAt(listenUrl),
      {
        listening: () => void this.#sequence(),
        heard: (it) => this.#sequencer.advance(it),
        erased: (caseId) => this.#erasureWatchers.forEach((watcher) => watcher(caseId)),
      },
      this.#closing.signal,
      this.#loops.add("LISTEN"),
    );
  }

  /** Which of its loops keep failing, if any do. */
  get unreadiness(): string | undefined {
    return this.#loops.unreadiness;
  }

  /** To be called after each commit of this process, before anyone is told of it. */
  committed(commitId: number, kinds: Iterable<EventKind>): void {
    if (this.#closing.signal.aborted) return;
    this.#sequencer.acknowledge(commitId);
    if (this.#reader.audience.wantsAny(kinds)) void this.#sequence();
    else this.#gathering ??= setTimeout(() => void this.#sequence(), GATHER_MS);
  }

  /** Calls `watcher` soon after commits of any process. */
  watch(watcher: () => void): void {
    this.#watchers.push(watcher);
  }

  watchErasures(watcher: HintWatcher["erased"]): void {
    this.#erasureWatchers.push(watcher);
  }

  /** The feed's end. What a later query does not show comes after it. */
  async cursor(): Promise<string> {
    const { epoch, position } = await this.#sequencer.catchUp();
    return encodeCursor(epoch, endOf(position));
  }

  /** Oldest first. The pages include all that was committed before the call. */
  async page(request: PageRequest): Promise<EventPage> {
    const { history, ...since } = await this.#resolve(request);
    const { events, hasMore, isCut } = await readHistoryPage(this.#database.pool, history, since);
    return { events, hasNextPage: hasMore, isCut };
  }

  /** A page for each of the cases, with the same two statements however many they are. */
  async casePages(
    request: PageRequest & { readonly caseIds: readonly Id[] },
  ): Promise<Map<Id, EventPage>> {
    const { epoch, history } = await this.#resolve(request);
    const found = await readCaseHistories(this.#database.pool, request.caseIds, history);
    return new Map([...found].map(([id, rows]) => [id, toPage(epoch, rows)]));
  }

  /**
   * Each event once and in order, until `return` or `close`; a refusal comes from the first `next`.
   * Asking the database for "now" would miss what commits before the answer, so a stream without a
   * cursor begins at the head that is already known, less this process's own earlier commits. It
   * may thus begin with what another process committed a moment before the call.
   */
  subscribe(request: SubscriptionRequest): AsyncIterableIterator<FeedEvent> {
    const { head } = this.#sequencer;
    const { after } = request;
    const subscription: Subscription = new Subscription(request, {
      pool: this.#database.pool,
      reader: () => this.#reader,
      ended: () => this.#subscriptions.delete(subscription),
      read: (events) => this.#noteRead(events),
      skipped: typeof after === "string" ? new Set() : this.#sequencer.acknowledged(),
      start: async () => {
        checkFilter(request.filter ?? {});
        const start =
          typeof after === "string"
            ? decodeCursor(after)
            : { ...head, ...endOf(head.position), round: 0 };
        if (!this.#closing.signal.aborted && !isWithin(start, this.#sequencer.head)) {
          if (!isWithin(start, await this.#sequencer.catchUp())) throw cursorExpired();
        }
        this.#subscriptions.add(subscription);
        if (this.#closing.signal.aborted) subscription.end();
        return start;
      },
    });
    return subscription;
  }

  /** Ends every stream. The database must stay open until this has settled. */
  async close(): Promise<void> {
    const lastRound = this.#sequence();
    this.#closing.abort();
    for (const subscription of this.#subscriptions) subscription.end();
    await Promise.all([this.#listening, lastRound, this.#poll.stop(), this.#reader.stop()]);
  }

  async #sequence(): Promise<void> {
    clearTimeout(this.#gathering);
    this.#gathering = undefined;
    if (this.#closing.signal.aborted) return;
    // If it fails, the poll tries again.
    await this.#sequencing.run(this.#sequencer.catchUp);
  }

  #advanced(): void {
    this.#reader.follow(this.#sequencer.head);
    for (const watcher of this.#watchers) watcher();
  }

  #reset(): void {
    for (const subscription of this.#subscriptions) subscription.end(cursorExpired());
    void this.#reader.stop();
    this.#reader = this.#newReader(this.#sequencer.head);
  }

  #newReader(head: FeedHead): Reader {
    return new Reader(this.#database, head, this.#reading, {
      read: (events) => this.#noteRead(events),
      overtaken: (tenants) => {
        for (const subscription of this.#subscriptions) {
          if (tenants.includes(subscription.tenant)) subscription.end(cursorPruned());
        }
      },
    });
  }

  /** So all the subscriptions together hold only events that were read in the last few sweeps. */
  #noteRead(events: readonly FeedEvent[]): void {
    for (const { bytes } of events) this.#bytesSinceSweep += EVENT_BYTES + bytes;
    if (this.#bytesSinceSweep < SWEEP_BYTES) return;
    this.#bytesSinceSweep = 0;
    for (const subscription of this.#subscriptions) subscription.dropOldEvents();
  }

  async #resolve(request: PageRequest) {
    const { tenant, condition, fewCases, oldestCase, first: limit, mostBytes } = request;
    const filter = request.filter ?? {};
    checkFilter(filter);
    const cursor = typeof request.after === "string" ? decodeCursor(request.after) : undefined;
    const head = await this.#sequencer.catchUp();
    if (cursor && !isWithin(cursor, head)) throw cursorExpired();
    const range = { after: cursor ?? endOf(0), through: head.position, fewCases, oldestCase };
    return {
      epoch: head.epoch,
      round: cursor?.round,
      history: { tenant, filter, condition, ...range, limit, mostBytes, scopeFacts: [] },
    };
  }
}

function isWithin(cursor: FeedCursor, head: FeedHead): boolean {
  return cursor.epoch === head.epoch && cursor.position <= head.position;
}

function toPage(epoch: string, { rows, hasMore, isCut }: EventRows): EventPage {
  return { events: withCursors(epoch, rows), hasNextPage: hasMore, isCut };
}
