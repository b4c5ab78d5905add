import { crc32 } from "node:zlib";
import type { Limits } from "../../values/limits.js";
import type { ApiClient } from "../api-client.js";
import { inBatches } from "./batches.js";
import type { Sendable } from "./entry.js";
import { send } from "./send.js";

/** Gives the same text for messages of the same case, or undefined if it cannot tell. */
export type CaseFinder = (entry: Sendable) => string | undefined;

/** The messages that one lane has yet to send, by case. The case of the oldest is first. */
type Waiting = Map<string, Sendable[]>;

/** Enough for the server to decide one request while the database commits another. */
const LANES = 2;

/**
 * Each lane has one request at the server, and a case always takes the same lane, which keeps its
 * messages in order. A message joins those of its case that still wait, so that the server reads and
 * writes the case once for them all. After a failure, nothing more is sent.
 */
export class Lanes {
  /** Why some entries have no result. */
  failure: unknown;
  #lanes = [Promise.resolve()];
  #waiting: Waiting[] = [];

  constructor(
    private readonly api: ApiClient,
    private readonly limits: Limits,
  ) {}

  /** Ends when these entries and all earlier ones have their results, or sending has failed. */
  async send(entries: Sendable[], caseOf: CaseFinder | undefined): Promise<void> {
    for (const batch of inBatches(entries, this.limits)) {
      const cases = batch.map((entry) => caseOf?.(entry));
      // A message that may be of any case must neither overtake nor be overtaken.
      const isKnown = !cases.includes(undefined);
      const lanes = this.#open(isKnown ? LANES : 1);
      for (const [index, entry] of batch.entries()) {
        const name = isKnown ? cases[index]! : "";
        const waiting = lanes[crc32(name) % lanes.length]!;
        const own = waiting.get(name);
        if (own) own.push(entry);
        else waiting.set(name, [entry]);
      }
      const { line } = batch.at(-1)!;
      this.#lanes = this.#lanes.map((earlier, lane) =>
        earlier
          .then(() => this.#sendUpTo(line, lanes[lane]!))
          .catch((error: unknown) => void (this.failure ??= error)),
      );
    }
    await Promise.all(this.#lanes);
  }

  /** Where their number changes, the new lanes begin when all the old ones have ended. */
  #open(count: number): Waiting[] {
    if (this.#waiting.length !== count) {
      const earlier = Promise.all(this.#lanes).then(() => {});
      this.#waiting = Array.from({ length: count }, (): Waiting => new Map());
      this.#lanes = this.#waiting.map(() => earlier);
    }
    return this.#waiting;
  }

  /** Later cases fill up the last request. */
  async #sendUpTo(line: number, waiting: Waiting): Promise<void> {
    while (oldestLine(waiting) <= line) {
      for (const batch of inBatches(takeCases(waiting, this.limits.publishMany), this.limits)) {
        if (this.failure) return;
        await send(this.api, batch);
      }
    }
  }
}

function oldestLine(waiting: Waiting): number {
  const [first] = waiting.values();
  return first?.[0]?.line ?? Infinity;
}

/** All the messages of as many cases as fit, and of one at least. */
function takeCases(waiting: Waiting, most: number): Sendable[] {
  const taken: Sendable[] = [];
  for (const [name, own] of waiting) {
    if (taken.length > 0 && taken.length + own.length > most) break;
    for (const entry of own) taken.push(entry);
    waiting.delete(name);
  }
  return taken;
}
