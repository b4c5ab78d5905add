import type { Database } from "../../store/database.js";
import type { FeedLocation } from "../../store/feed/event-rows.js";
import { readRecent } from "../../store/feed/read-recent.js";
import type { FeedHead } from "../../store/feed/sequence.js";
import { Audience, type Listener } from "./audience.js";
import { endOf, type FeedEvent, isBefore, withCursors } from "./cursor.js";
import type { Loop } from "../loops.js";
import { backOff } from "../retry.js";

export interface ReadWatcher {
  /** These events are about to be handed to the audience. */
  read(events: readonly FeedEvent[]): void;
  /** Events of these tenants were pruned before this process could read them. */
  overtaken(tenants: readonly string[]): void;
}

/** Reads one epoch of the feed, once for the whole process, and hands it to the audience. */
export class Reader {
  readonly audience = new Audience();
  readonly #database: Database;
  readonly #loop: Loop;
  readonly #watcher: ReadWatcher;
  readonly #stopping = new AbortController();
  #head: FeedHead;
  #at: FeedLocation;
  /** How far the read in flight may go. It was made without those who join now. */
  #claimed: number;
  #reading: Promise<void> | undefined;

  constructor(database: Database, head: FeedHead, loop: Loop, watcher: ReadWatcher) {
    this.#database = database;
    this.#loop = loop;
    this.#watcher = watcher;
    this.#head = head;
    this.#at = endOf(head.position);
    this.#claimed = head.position;
  }

  /** The listener will receive all that it wants after the position that this gives. */
  join(listener: Listener): number {
    this.audience.add(listener);
    return this.#claimed;
  }

  follow(head: FeedHead): void {
    this.#head = head;
    if (this.#reading || !this.#isBehind()) return;
    if (this.audience.isEmpty) {
      this.#at = endOf(head.position);
      this.#claimed = head.position;
      return;
    }
    this.#reading = this.#read().then(() => {
      this.#reading = undefined;
      this.follow(this.#head);
    });
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#reading;
  }

  #isBehind(): boolean {
    return !this.#stopping.signal.aborted && isBefore(this.#at, endOf(this.#head.position));
  }

  async #read(): Promise<void> {
    const { signal } = this.#stopping;
    for (let failures = 0; !signal.aborted; await backOff(failures++, signal)) {
      if (await this.#loop.run(() => this.#readOnce())) return;
    }
    // The reader that takes over may have nothing to read for a long time.
    this.#loop.succeeded();
  }

  async #readOnce(): Promise<void> {
    const { epoch, position } = this.#head;
    this.#claimed = position;
    const interest = this.audience.interest();
    const { rows, hasMore, pruned, releases } = await readRecent(
      this.#database,
      this.#at,
      position,
      interest,
    );
    if (pruned.length > 0) this.#watcher.overtaken(pruned);
    this.#at = (hasMore && rows.at(-1)) || endOf(position);
    const events = withCursors(epoch, rows);
    this.#watcher.read(events);
    for (const event of events) this.audience.deliver(event, releases.get(event.tenant) ?? 0);
  }
}
