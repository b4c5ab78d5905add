import { crc32 } from "node:zlib";
import type { ApiClient } from "../api-client.js";
import type { Sendable } from "./entry.js";
import { type Results, send } from "./send.js";

/** Gives the same text for messages of the same case, or undefined if it cannot tell. */
export type CaseFinder = (entry: Sendable) => string | undefined;

export interface Answers {
  results: Results;
  /** Why some entries have no result. */
  failure: unknown;
}

/** Enough for the server to decide one request while the database commits another. */
const LANES = 2;

/**
 * Each lane has one request at the server, and a case always takes the same lane, which keeps its
 * messages in order. A lane that has failed sends nothing more.
 */
export class Lanes {
  #lanes = Array.from({ length: LANES }, () => Promise.resolve());

  constructor(private readonly api: ApiClient) {}

  async send(entries: Sendable[], caseOf: CaseFinder | undefined): Promise<Answers> {
    const results: Results = new Map();
    const cases = entries.map((entry) => caseOf?.(entry));
    if (cases.every((found) => found !== undefined)) {
      const lanes = cases.map((found) => crc32(found) % LANES);
      this.#lanes = this.#lanes.map((earlier, lane) => {
        const own = entries.filter((_, index) => lanes[index] === lane);
        return earlier.then(() => send(this.api, own, results));
      });
    } else {
      // A message that may be of any case must neither overtake nor be overtaken.
      const alone = Promise.all(this.#lanes).then(() => send(this.api, entries, results));
      this.#lanes = this.#lanes.map(() => alone);
    }
    const outcomes = await Promise.allSettled(this.#lanes);
    return { results, failure: outcomes.find((it) => it.status === "rejected")?.reason };
  }
}
