import { crc32 } from "node:zlib";
import type { Limits } from "../../values/limits.js";
import type { ApiClient } from "../api-client.js";
import { inBatches } from "./batches.js";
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

  constructor(
    private readonly api: ApiClient,
    private readonly limits: Limits,
  ) {}

  async send(entries: Sendable[], caseOf: CaseFinder | undefined): Promise<Answers> {
    const results: Results = new Map();
    const byCase = new Map<string, Sendable[]>();
    for (const batch of inBatches(entries, this.limits)) {
      const cases = batch.map((entry) => caseOf?.(entry));
      if (cases.every((found) => found !== undefined)) {
        for (const [index, name] of cases.entries()) {
          const own = byCase.get(name) ?? [];
          own.push(batch[index]!);
          byCase.set(name, own);
        }
      } else {
        this.#sendByCase(byCase, results);
        byCase.clear();
        this.#sendAlone(batch, results);
      }
    }
    this.#sendByCase(byCase, results);
    const outcomes = await Promise.allSettled(this.#lanes);
    return { results, failure: outcomes.find((it) => it.status === "rejected")?.reason };
  }

  /** A case's messages go side by side, so that the server reads and writes it once for them all. */
  #sendByCase(byCase: ReadonlyMap<string, Sendable[]>, results: Results): void {
    const cases = [...byCase].map(([name, entries]) => ({ lane: crc32(name) % LANES, entries }));
    this.#lanes = this.#lanes.map(async (earlier, lane) => {
      const own = cases.flatMap((it) => (it.lane === lane ? it.entries : []));
      await earlier;
      for (const batch of inBatches(own, this.limits)) await send(this.api, batch, results);
    });
  }

  /** A message that may be of any case must neither overtake nor be overtaken. */
  #sendAlone(batch: Sendable[], results: Results): void {
    const alone = Promise.all(this.#lanes).then(() => send(this.api, batch, results));
    this.#lanes = this.#lanes.map(() => alone);
  }
}
