import { getHeapStatistics } from "node:v8";
import { mostCaseBytes } from "../../kernel/state/row-size.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import { isLeftOut } from "../../values/left-out.js";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";

/** Smaller cases are bounded by their number, and by the cache. */
export const COUNTED_BYTES = 64 * 1024;
/** The parts of the heap that all counted cases may use, and that one case alone may. */
const SHARE_OF_ALL = 0.4;
const SHARE_OF_ONE = 0.75;
/** A case in use is not dropped for a load until it has stayed some ten times its time to load. */
const STAY_MS_PER_BYTE = 50 / 2 ** 20;
const IN_USE_MS = 1000;

interface Entry {
  readonly bytes: number;
  readonly since: number;
  readonly usedAt: number;
}

/** Bounds the memory that a process's larger cases use together, whether cached or in the queue. */
export class CaseMemory {
  total = 0;
  /** By the case's name, least recently used first. */
  private readonly entries = new Map<string, Entry>();
  private readonly heapBytes = getHeapStatistics().heap_size_limit;
  private readonly most: number;

  /** `tryDrop` lets go of a case's snapshot, unless that is needed just now. */
  constructor(
    private readonly limits: Limits,
    private readonly tryDrop: (name: string) => boolean,
  ) {
    this.most = Math.min(limits.loadedBytes, this.heapBytes * SHARE_OF_ALL);
  }

  /** Notes what a case uses now, and drops others if that is too much. */
  note(name: string, bytes: number): void {
    const now = performance.now();
    const since = this.entries.get(name)?.since ?? now;
    this.forget(name);
    if (bytes < COUNTED_BYTES) return;
    this.dropUntilFree(bytes, () => true);
    this.entries.set(name, { bytes, since, usedAt: now });
    this.total += bytes;
  }

  forget(name: string): void {
    this.total -= this.entries.get(name)?.bytes ?? 0;
    this.entries.delete(name);
  }

  /** Drops other cases so that this one can be loaded. If it says false, ask again later. */
  makeRoom(name: string, bytes: number): boolean {
    const now = performance.now();
    const own = this.entries.get(name)?.bytes ?? 0;
    const wanted = bytes - own;
    return this.dropUntilFree(wanted, (entry, other) => {
      const hasStayed = now - entry.since > entry.bytes * STAY_MS_PER_BYTE;
      return other !== name && (hasStayed || now - entry.usedAt > IN_USE_MS);
    });
  }

  /** Undefined if the process can hold such a case at all. */
  refusalOf(bytes: number): Refusal | undefined {
    if (bytes <= this.heapBytes * SHARE_OF_ONE) return undefined;
    const megabytes = Math.ceil(bytes / SHARE_OF_ONE / 2 ** 20);
    return new Refusal(
      "LIMIT_EXCEEDED",
      `The case is far past ${limitName("caseBytes")}, and has too many rows for this process. ` +
        `Use a process that was started with --max-old-space-size=${megabytes} or more.`,
    );
  }

  /** Whether the snapshot should be dropped, so that the case is loaded afresh. */
  isOutworn({ state, leftOut, bytes, bytesAtLoad }: Snapshot): boolean {
    const half = this.limits.caseBytes / 2;
    if (state.bytes > mostCaseBytes(this.limits) && bytes > bytesAtLoad + half) return true;
    if (!leftOut) return false;
    // A value that a write has moved is no longer where its stand-in says.
    if (leftOut.hasMarkers || state.bytes <= half) return true;
    return state.relays(1).some((it) => "payload" in it && isLeftOut(it.payload));
  }

  /** One case may be larger than the limit. Then a quarter of the limit is left for the others. */
  private dropUntilFree(bytes: number, mayDrop: (entry: Entry, name: string) => boolean): boolean {
    if (this.total + bytes <= this.most) return true;
    let largest = bytes;
    for (const entry of this.entries.values()) largest = Math.max(largest, entry.bytes);
    const most = Math.max(this.most, largest + this.most / 4);
    for (const [name, entry] of this.entries) {
      if (this.total + bytes <= most) break;
      if (mayDrop(entry, name) && this.tryDrop(name)) this.forget(name);
    }
    return this.total + bytes <= most;
  }
}
