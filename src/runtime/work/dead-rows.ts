import type { Time } from "../../kernel/rows.js";
import type { Database } from "../../store/database.js";
import { restAfter } from "../../store/rest-after.js";
import { isSnapshotHeld } from "../../store/upkeep/held-snapshot.js";
import type { Clock } from "../clock.js";

const CHECK_MS = 3000;
/** An item is taken to be committed this soon after its time. One that is not waits for a whole read. */
const LATE_MS = 1500;
/** The share of the time that whole reads of a queue may take. */
const WHOLE_READ_SHARE = 1 / 200;
const LONGEST_REST_MS = 10_000;

interface QueueStart {
  from: Time;
  wholeAt: number;
}

/**
 * While a snapshot is held, every item that has left a queue stays at the front of the queue's index,
 * and each read from the front would pass them all. So reads then begin at the oldest item that the
 * last one found. Now and then one reads the whole queue, and finds what has come in with an old time.
 */
export class DeadRows {
  /** A snapshot is held. */
  areKept = false;
  private checkedAt = -Infinity;
  private readonly starts = new Map<string, QueueStart>();

  constructor(
    private readonly database: Database,
    private readonly clock: Pick<Clock, "now">,
  ) {}

  async check(): Promise<void> {
    if (performance.now() - this.checkedAt < CHECK_MS) return;
    this.checkedAt = performance.now();
    this.areKept = await isSnapshotHeld(this.database);
    if (!this.areKept) this.starts.clear();
  }

  /** `read` leaves out the items before a time. `timesOf` gives those of the items that it found. */
  async readQueue<Found>(
    name: string,
    read: (from: Time) => Promise<Found>,
    timesOf: (found: Found) => readonly Time[],
  ): Promise<Found> {
    if (!this.areKept) return read(0);
    const start = this.starts.get(name) ?? { from: 0, wholeAt: 0 };
    this.starts.set(name, start);
    const [began, recent] = [performance.now(), this.clock.now() - LATE_MS];
    const isWhole = began >= start.wholeAt;
    if (isWhole) start.wholeAt = began + LONGEST_REST_MS;
    const found = await read(isWhole ? 0 : start.from);
    const ended = performance.now();
    const restMs = restAfter(ended - began, WHOLE_READ_SHARE);
    if (isWhole) start.wholeAt = ended + Math.min(restMs, LONGEST_REST_MS);
    start.from = Math.floor(timesOf(found).reduce((one, other) => Math.min(one, other), recent));
    return found;
  }
}
