import type { Queryable } from "../../store/database.js";
import type { FeedLocation } from "../../store/feed/event-rows.js";
import type { EventFilter } from "../../store/feed/read-history.js";
import type { Listener, Parties } from "./audience.js";
import { type FeedCursor, endOf, type FeedEvent, isBefore } from "./cursor.js";
import { readHistoryPage } from "./history.js";
import { retryWhileUnavailable } from "../retry.js";
import type { Reader } from "./reader.js";

export interface SubscriptionRequest {
  readonly tenant: string;
  readonly filter?: EventFilter | null | undefined;
  /** Without it, all that commits after the call. */
  readonly after?: string | null | undefined;
  /**
   * Gives those of a batch that the subscriber may see, in order. Events are shared, so it must
   * change only copies. It may be asked about an event twice.
   * It is asked again if the database is away; any other error ends the stream.
   */
  readonly admit?: Admit | undefined;
  /** The facts that `admit` needs in each event's `scope`. */
  readonly scopeFacts?: readonly string[] | (() => readonly string[]) | undefined;
  /** If given, `admit` may not be asked about the cases of other parties. */
  readonly parties?: (() => Parties | undefined) | undefined;
  readonly room?: Room | undefined;
}

/** Where a subscriber puts its events. The stream waits for room before it gives each one. */
export interface Room {
  /** Undefined if there is room now. The room stays reserved until an event is given. */
  reserve(bytes: number): Promise<void> | undefined;
  /** No event is coming for the moment. */
  cancel(): void;
}

type Admit = (events: readonly FeedEvent[]) => readonly FeedEvent[] | Promise<readonly FeedEvent[]>;

export interface FeedAccess {
  readonly pool: Queryable;
  reader(): Reader;
  /** Where to begin. Throws a `Refusal` if the request is no good. */
  start(): Promise<FeedCursor>;
  ended(): void;
  /** These events have been read from the table. */
  read(events: readonly FeedEvent[]): void;
  /** Commits after the start that are known to have come before the call. */
  readonly skipped: ReadonlySet<number>;
}

/** A subscriber with more than this waiting is dropped from the audience, and reads the table. */
const MOST_WAITING = { events: 2500, bytes: 1024 * 1024 };
const EVENTS_PER_READ = 500;
const BYTES_PER_READ = 512 * 1024;

/**
 * One subscriber's stream. It joins the audience first and then reads from the table up to where it
 * joined, so the two meet exactly, however fast the feed moves. It holds nothing until it is pulled.
 */
export class Subscription implements AsyncIterableIterator<FeedEvent>, Listener {
  readonly tenant: string;
  readonly filter: EventFilter;
  readonly #request: SubscriptionRequest;
  readonly #source: FeedAccess;
  readonly #ending = new AbortController();
  #lastPull: Promise<unknown> = Promise.resolve();
  /** The events up to here have been given or passed over. Undefined before the first pull. */
  #at: FeedCursor | undefined;
  /** Admitted events that have not been given yet, newest first, and the end of their batch. */
  #admitted: FeedEvent[] = [];
  #batchEnd: FeedLocation | undefined;
  /** Whether the events that it holds were already there at the last `dropOldEvents`. */
  #holdsOldEvents = false;
  #eventsPerRead = EVENTS_PER_READ;
  #failure: Error | undefined;
  /** While it is in the audience: the place after which it receives events. */
  #joinedAt: FeedLocation | undefined;
  #waiting: FeedEvent[] = [];
  #waitingBytes = 0;
  #wake = () => {};

  constructor(request: SubscriptionRequest, source: FeedAccess) {
    this.tenant = request.tenant;
    this.filter = request.filter ?? {};
    this.#request = request;
    this.#source = source;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<FeedEvent>> {
    const pull = this.#lastPull.then(() => this.#pull());
    this.#lastPull = pull.then(ignore, ignore);
    return pull;
  }

  async return(): Promise<IteratorResult<FeedEvent>> {
    this.end();
    return { done: true, value: undefined };
  }

  end(failure?: Error): void {
    this.#failure ??= failure;
    this.#ending.abort();
    this.#source.ended();
    this.#admitted = [];
    this.#leave();
  }

  scopeFacts(): readonly string[] {
    const { scopeFacts = [] } = this.#request;
    return typeof scopeFacts === "function" ? scopeFacts() : scopeFacts;
  }

  parties(): Parties | undefined {
    return this.#request.parties?.();
  }

  receive(event: FeedEvent): void {
    if (!this.#joinedAt || !isBefore(this.#joinedAt, event)) return;
    if (this.#waiting.length >= MOST_WAITING.events || this.#waitingBytes >= MOST_WAITING.bytes) {
      this.#leave();
      return;
    }
    this.#waiting.push(event);
    this.#waitingBytes += event.bytes;
    this.#wake();
  }

  /** A subscriber that is not reading lets go of its events, and reads them again when it is. */
  dropOldEvents(): void {
    const at = this.#at;
    const holdsEvents = this.#admitted.length > 0 || this.#waiting.length > 0;
    const mustDrop = holdsEvents && this.#holdsOldEvents;
    this.#holdsOldEvents = holdsEvents && !mustDrop;
    if (!mustDrop || !at) return;
    // `admit` may give two events for one, and the second would not be read again.
    this.#admitted = this.#admitted.filter((event) => !isBefore(at, event));
    this.#batchEnd = undefined;
    this.#eventsPerRead = Math.ceil(this.#eventsPerRead / 8);
    this.#leave();
  }

  #leave(): void {
    this.#source.reader().audience.delete(this);
    this.#joinedAt = undefined;
    this.#takeWaiting();
    this.#wake();
  }

  #takeWaiting(): FeedEvent[] {
    this.#waitingBytes = 0;
    return this.#waiting.splice(0);
  }

  /** Not a generator, whose variables would hold on to events for as long as it is suspended. */
  async #pull(): Promise<IteratorResult<FeedEvent>> {
    const { signal } = this.#ending;
    const { room } = this.#request;
    try {
      this.#at ??= await retryWhileUnavailable(() => this.#source.start(), signal);
      while (!signal.aborted) {
        const bytes = this.#admitted.at(-1)?.bytes;
        if (bytes === undefined) {
          await this.#nextBatch();
          continue;
        }
        const waiting = room?.reserve(bytes);
        if (waiting) await waiting;
        const event = this.#admitted.pop();
        if (!event) continue;
        this.#moveTo(event);
        return { done: false, value: event };
      }
    } catch (error) {
      if (!signal.aborted) this.end(error as Error);
    }
    this.end();
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    return { done: true, value: undefined };
  }

  /** Takes the next events from the table or from those that wait, or else waits for some. */
  async #nextBatch(): Promise<void> {
    if (this.#batchEnd) this.#moveTo(this.#batchEnd);
    this.#batchEnd = undefined;
    const at = this.#at as FeedCursor;
    const joinedAt = (this.#joinedAt ??= this.#join(at));
    if (isBefore(at, joinedAt)) {
      const read = () => this.#read(at, joinedAt.position);
      const { events, hasMore, round } = await retryWhileUnavailable(read, this.#ending.signal);
      this.#source.read(events);
      this.#moveTo(at, round);
      this.#eventsPerRead = Math.min(2 * this.#eventsPerRead, EVENTS_PER_READ);
      return this.#admit(events, (hasMore && events.at(-1)) || joinedAt);
    }
    const last = this.#waiting.at(-1);
    if (last) return this.#admit(this.#takeWaiting(), last);
    this.#holdsOldEvents = false;
    this.#request.room?.cancel();
    return new Promise<void>((resolve) => (this.#wake = resolve));
  }

  async #admit(batch: readonly FeedEvent[], { position, offset }: FeedLocation): Promise<void> {
    const { admit = (events) => events } = this.#request;
    const { signal } = this.#ending;
    const fresh = batch.filter((event) => !this.#source.skipped.has(event.commitId));
    const admitted =
      fresh.length > 0 ? await retryWhileUnavailable(() => admit(fresh), signal) : [];
    if (signal.aborted) return;
    this.#admitted = admitted.toReversed();
    this.#batchEnd = { position, offset };
    this.#holdsOldEvents = false;
  }

  #moveTo({ position, offset }: FeedLocation, round?: number): void {
    const at = this.#at as FeedCursor;
    this.#at = { epoch: at.epoch, round: round ?? at.round, position, offset };
  }

  #join(at: FeedLocation): FeedLocation {
    const joinedAt = endOf(this.#source.reader().join(this));
    return isBefore(at, joinedAt) ? joinedAt : at;
  }

  #read(after: FeedCursor, through: number) {
    const { tenant, filter } = this;
    const request = { tenant, filter, after, through, scopeFacts: this.scopeFacts() };
    return readHistoryPage(
      this.#source.pool,
      { ...request, limit: this.#eventsPerRead, mostBytes: BYTES_PER_READ },
      after,
    );
  }
}

function ignore(): void {}
