import type { Queryable } from "../../store/database.js";
import type { Place } from "../../store/feed/event-rows.js";
import type { EventFilter } from "../../store/feed/read-history.js";
import type { Listener } from "./audience.js";
import { type Cursor, endOf, type FeedEvent, isBefore } from "./cursor.js";
import { readHistoryPage } from "./history.js";
import { retryWhileUnavailable } from "../retry.js";
import type { Reader } from "./reader.js";

export interface SubscriptionRequest {
  readonly tenant: string;
  readonly filter?: EventFilter | null | undefined;
  /** Without it, all that commits after the call. */
  readonly after?: string | null | undefined;
  /**
   * Gives those of a batch that the subscriber may see. Events are shared, so it must cut copies.
   * It is asked again if the database is away; any other error ends the stream.
   */
  readonly admit?: Admit | undefined;
  /** The facts that `admit` needs in each event's `scope`. */
  readonly scopeFacts?: readonly string[] | (() => readonly string[]) | undefined;
}

type Admit = (events: readonly FeedEvent[]) => readonly FeedEvent[] | Promise<readonly FeedEvent[]>;

export interface Source {
  readonly pool: Queryable;
  reader(): Reader;
  /** Where to begin. Throws a `Refusal` if the request is no good. */
  start(): Promise<Cursor>;
  ended(): void;
  /** Commits after the start that are known to have come before the call. */
  readonly skipped: ReadonlySet<number>;
}

/** A subscriber with more than this waiting is dropped from the audience, and reads the table. */
const MOST_WAITING = { events: 2500, bytes: 1024 * 1024 };
const EVENTS_PER_READ = 500;

/**
 * One subscriber's stream. It joins the audience first and then reads from the table up to where it
 * joined, so the two meet exactly, however fast the feed moves. It holds nothing until it is pulled.
 */
export class Subscription implements AsyncIterableIterator<FeedEvent>, Listener {
  readonly tenant: string;
  readonly filter: EventFilter;
  readonly #request: SubscriptionRequest;
  readonly #source: Source;
  readonly #ending = new AbortController();
  readonly #events = this.#stream();
  #failure: Error | undefined;
  /** While it is in the audience: the place after which it receives events. */
  #joinedAt: Place | undefined;
  #waiting: FeedEvent[] = [];
  #waitingBytes = 0;
  #wake = () => {};

  constructor(request: SubscriptionRequest, source: Source) {
    this.tenant = request.tenant;
    this.filter = request.filter ?? {};
    this.#request = request;
    this.#source = source;
  }

  [Symbol.asyncIterator](): this {
    return this;
  }

  next(): Promise<IteratorResult<FeedEvent>> {
    return this.#events.next();
  }

  /** A generator alone would not end before its pending `next` had an event. */
  return(): Promise<IteratorResult<FeedEvent>> {
    this.end();
    return this.#events.return();
  }

  end(failure?: Error): void {
    this.#failure ??= failure;
    this.#ending.abort();
    this.#source.ended();
    this.#leave();
  }

  scopeFacts(): readonly string[] {
    const { scopeFacts = [] } = this.#request;
    return typeof scopeFacts === "function" ? scopeFacts() : scopeFacts;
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

  async *#stream(): AsyncGenerator<FeedEvent, void> {
    const { signal } = this.#ending;
    const { admit = (events) => events } = this.#request;
    try {
      for await (const batch of this.#batches(signal)) {
        const fresh = batch.filter((event) => !this.#source.skipped.has(event.commitId));
        if (fresh.length === 0) continue;
        for (const event of await retryWhileUnavailable(() => admit(fresh), signal)) {
          signal.throwIfAborted();
          yield event;
        }
      }
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.end();
    }
    if (this.#failure) throw this.#failure;
  }

  async *#batches(signal: AbortSignal): AsyncGenerator<readonly FeedEvent[]> {
    const start = await retryWhileUnavailable(() => this.#source.start(), signal);
    let at: Place = start;
    let { round } = start;
    while (!signal.aborted) {
      const joinedAt: Place = (this.#joinedAt ??= this.#join(at));
      if (isBefore(at, joinedAt)) {
        const from = { ...at, epoch: start.epoch, round };
        const page = await retryWhileUnavailable(() => this.#read(from, joinedAt.position), signal);
        at = (page.hasMore && page.events.at(-1)) || joinedAt;
        round = page.round;
        yield page.events;
      } else if (this.#waiting.length > 0) {
        const events = this.#takeWaiting();
        at = events.at(-1) ?? at;
        yield events;
      } else {
        await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    }
  }

  #join(at: Place): Place {
    const joinedAt = endOf(this.#source.reader().join(this));
    return isBefore(at, joinedAt) ? joinedAt : at;
  }

  #read(after: Cursor, through: number) {
    const { tenant, filter } = this;
    const request = { tenant, filter, after, through, scopeFacts: this.scopeFacts() };
    return readHistoryPage(this.#source.pool, { ...request, limit: EVENTS_PER_READ }, after);
  }
}
