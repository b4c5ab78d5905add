import { LRUCache } from "lru-cache";
import type { Command } from "../../kernel/commands.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { blame } from "../blame.js";
import { BusyMap } from "../busy-map.js";
import type { Executed } from "../engine.js";
import { Line, type Place, type Request, type RequestOptions } from "./line.js";
import { Tally } from "./tally.js";

/** What a cached case takes up beyond its JSON. */
const SNAPSHOT_BYTES = 2560;
const ROW_BYTES = 400;

/** The cases that have commands waiting, and a bounded cache of those that lately had. */
export class Lines {
  /** Counts requests. */
  sequence = 0;
  private readonly open = new BusyMap<Line>();
  private readonly cache: LRUCache<string, Snapshot>;
  private readonly waitingBytes = new Tally();

  constructor(
    private readonly limits: Limits,
    private readonly onOpen: (line: Line) => void,
  ) {
    const maxSize = limits.cacheBytes;
    this.cache = new LRUCache({
      maxSize,
      // A very wide case is the one that most needs to be kept.
      sizeCalculation: ({ bytes, rows }) =>
        Math.min(SNAPSHOT_BYTES + bytes + rows.size * ROW_BYTES, Math.ceil(maxSize / 2)),
    });
  }

  get size(): number {
    return this.open.size;
  }

  all(): Iterable<Line> {
    return this.open.values();
  }

  add(place: Place, command: Command, options: RequestOptions): Promise<Executed> {
    return new Promise((resolve, reject) => {
      if (options.bytes) this.admit(place.tenant, options.bytes);
      const sequence = ++this.sequence;
      const queuedAt = performance.now();
      const request = { command, options, sequence, queuedAt, resolve, reject, answered: false };
      const waiting = this.open.get(place.name);
      const line = waiting ?? new Line(place, this.cache.peek(place.name));
      line.requests.push(request);
      if (waiting) return;
      this.open.add(place.name, line);
      this.onOpen(line);
    });
  }

  /** Answers each request with what `answerOf` gives, unless it has been answered already. */
  answer(
    line: Line,
    requests: readonly Request[],
    answerOf: (index: number) => Executed | Error | undefined,
  ): void {
    requests.forEach((request, index) => {
      const answer = answerOf(index);
      if (answer === undefined || request.answered) return;
      request.answered = true;
      if (request.options.bytes) this.waitingBytes.add(line.place.tenant, -request.options.bytes);
      if (answer instanceof Error) request.reject(blame(answer, line.place));
      else request.resolve(answer);
    });
    line.requests = line.requests.filter(({ answered }) => !answered);
  }

  close({ place, snapshot }: Line): void {
    this.open.delete(place.name);
    if (snapshot && !isAtRest(snapshot) && !hasMoreToForget(snapshot))
      this.cache.set(place.name, snapshot);
    else this.cache.delete(place.name);
  }

  /** A tenant's own commands count twice, so one that floods leaves room for the others. */
  private admit(tenant: string, bytes: number): void {
    const { queueBytes } = this.limits;
    if (this.waitingBytes.total + this.waitingBytes.of(tenant) >= queueBytes) {
      const limit = `${limitName("queueBytes")} is ${queueBytes}`;
      throw new Refusal("UNAVAILABLE", `Too many commands are waiting (${limit}). Try again soon.`);
    }
    this.waitingBytes.add(tenant, bytes);
  }
}

/** It does not exist, or all of its processes and deliveries have ended. */
function isAtRest({ stamp, state, stored: { ledger } }: Snapshot): boolean {
  if (stamp !== null && state.tables.deliveries.size > 0) return false;
  return stamp === null || (ledger.begun.length > 0 && Object.keys(ledger.instances).length === 0);
}

/** The kept messages that it was loaded with have expired. Loading it again brings the next ones. */
function hasMoreToForget({ state: { keptUpTo, tables } }: Snapshot): boolean {
  return keptUpTo !== undefined && !tables.dispatches.has(keptUpTo);
}
