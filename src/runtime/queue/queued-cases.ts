import { LRUCache } from "lru-cache";
import type { Command } from "../../kernel/commands.js";
import type { Id } from "../../kernel/rows.js";
import type { Snapshot } from "../../store/cases/snapshot.js";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { noteCaseOfError } from "../error-case.js";
import { ShortLivedMap } from "../short-lived-map.js";
import type { Executed } from "../engine.js";
import type { CaseRef } from "../case-ref.js";
import { QueuedCase, type Request, type RequestOptions } from "./queued-case.js";
import { CaseMemory, COUNTED_BYTES } from "./case-memory.js";
import { CountsByName } from "./counts-by-name.js";

/** The cases that have commands waiting, and a bounded cache of those that had some recently. */
export class QueuedCases {
  /** The number of the latest request. */
  sequence = 0;
  readonly memory: CaseMemory;
  private readonly open = new ShortLivedMap<QueuedCase>();
  private readonly cache: LRUCache<string, Snapshot>;
  private readonly waitingBytes = new CountsByName();

  constructor(
    private readonly limits: Limits,
    private readonly onOpen: (queued: QueuedCase) => void,
  ) {
    this.memory = new CaseMemory(limits, (name) => this.tryDrop(name));
    const maxSize = limits.cacheBytes;
    this.cache = new LRUCache({
      maxSize,
      // A very wide case is the one that most needs to be kept.
      sizeCalculation: ({ memory }) => Math.min(memory, Math.ceil(maxSize / 2)),
      dispose: ({ memory }, name) => {
        if (memory >= COUNTED_BYTES && !this.open.get(name)) this.memory.forget(name);
      },
    });
  }

  get size(): number {
    return this.open.size;
  }

  all(): Iterable<QueuedCase> {
    return this.open.values();
  }

  add(caseRef: CaseRef, command: Command, options: RequestOptions): Promise<Executed> {
    return new Promise((resolve, reject) => {
      if (options.bytes) this.admit(caseRef.tenant, options.bytes);
      const sequence = ++this.sequence;
      const queuedAt = performance.now();
      const request = { command, options, sequence, queuedAt, resolve, reject, answered: false };
      const waiting = this.open.get(caseRef.name);
      const queued = waiting ?? new QueuedCase(caseRef, this.cache.peek(caseRef.name));
      queued.requests.push(request);
      if (waiting) return;
      this.open.add(caseRef.name, queued);
      this.onOpen(queued);
    });
  }

  /** Answers each request with what `answerOf` gives, unless it has been answered already. */
  answer(
    queued: QueuedCase,
    requests: readonly Request[],
    answerOf: (index: number) => Executed | Error | undefined,
  ): void {
    requests.forEach((request, index) => {
      const answer = answerOf(index);
      if (answer === undefined || request.answered) return;
      request.answered = true;
      if (request.options.bytes)
        this.waitingBytes.add(queued.caseRef.tenant, -request.options.bytes);
      if (answer instanceof Error) request.reject(noteCaseOfError(answer, queued.caseRef));
      else request.resolve(answer);
    });
    queued.requests = queued.requests.filter(({ answered }) => !answered);
  }

  /** Between two batches: counts the case's memory, or lets go of a snapshot that is outworn. */
  weigh(queued: QueuedCase): void {
    const { snapshot } = queued;
    if (!queued.isCounted && (!snapshot || (snapshot.memory < COUNTED_BYTES && !snapshot.leftOut)))
      return;
    if (!snapshot || (!queued.unconfirmedCommit && this.memory.isOutworn(snapshot))) {
      this.dropSnapshot(queued);
      return;
    }
    queued.isCounted = true;
    this.memory.note(queued.caseRef.name, snapshot.memory);
  }

  dropSnapshot(queued: QueuedCase): void {
    queued.snapshot = undefined;
    queued.mustLoad = true;
    this.cache.delete(queued.caseRef.name);
    this.memory.forget(queued.caseRef.name);
  }

  close({ caseRef: { name }, snapshot, isCounted }: QueuedCase): void {
    const isWorthKeeping = snapshot && !isAtRest(snapshot) && !hasMoreToForget(snapshot);
    // The cache measures a snapshot only when it is added.
    const hasGrown = isWorthKeeping && snapshot.memory > 1.25 * snapshot.memoryInCache;
    if (!isWorthKeeping || hasGrown) this.cache.delete(name);
    if (hasGrown) snapshot.memoryInCache = snapshot.memory;
    if (isWorthKeeping) this.cache.set(name, snapshot);
    else if (isCounted) this.memory.forget(name);
    this.open.delete(name);
  }

  /** A case that has commands waiting is left to its next load. With no id, all are dropped. */
  dropCached(caseId: Id | undefined): void {
    const cached = [...this.cache].filter(([, { stored }]) => (caseId ?? stored.id) === stored.id);
    for (const [name] of cached) if (!this.open.get(name)) this.cache.delete(name);
  }

  private tryDrop(name: string): boolean {
    const queued = this.open.get(name);
    if (queued?.busy || queued?.unconfirmedCommit) return false;
    if (queued) this.dropSnapshot(queued);
    else this.cache.delete(name);
    return true;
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

/** The kept messages that it was loaded with have expired. A new load brings the next ones. */
function hasMoreToForget({ state: { keptUpTo, tables } }: Snapshot): boolean {
  return keptUpTo !== undefined && !tables.dispatches.has(keptUpTo);
}
