import type { Database } from "../../store/database.js";
import { type FeedHead, sequenceCommits } from "../../store/feed/sequence.js";
import { singleFlight } from "../single-flight.js";

export interface HeadWatcher {
  advanced(): void;
  /** The database has been restored or has lost commits, so earlier places mean nothing. */
  reset(): void;
}

/** Runs the database's sequencer, one round at a time, and knows how far the feed goes. */
export class Sequencer {
  /** Never ahead of the database. */
  head: FeedHead;
  /** Gives a head that includes all that committed before the call. */
  readonly catchUp = singleFlight(() => this.#round());
  readonly #database: Database;
  readonly #watcher: HeadWatcher;
  /** The commits of this process that `head` may not include yet. */
  #acknowledged: number[] = [];

  constructor(database: Database, head: FeedHead, watcher: HeadWatcher) {
    this.#database = database;
    this.head = head;
    this.#watcher = watcher;
  }

  acknowledge(commitId: number): void {
    this.#acknowledged.push(commitId);
  }

  acknowledged(): ReadonlySet<number> {
    return new Set(this.#acknowledged);
  }

  /** Another process's round has reached this head. */
  advance(head: FeedHead): void {
    if (head.epoch !== this.head.epoch || head.position <= this.head.position) return;
    this.head = head;
    this.#watcher.advanced();
  }

  async #round(): Promise<FeedHead> {
    const known = this.head;
    const covered = this.#acknowledged.length;
    const head = await sequenceCommits(this.#database);
    this.#acknowledged = this.#acknowledged.slice(covered);
    if (head.epoch === known.epoch && head.position >= known.position) this.advance(head);
    else {
      this.head = head;
      this.#watcher.reset();
    }
    return this.head;
  }
}
