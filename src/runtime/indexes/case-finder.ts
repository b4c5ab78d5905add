import type { Database } from "../../store/database.js";
import { findCases, type Search, type StoredFinding } from "../../store/indexes/find-cases.js";
import { retryWhileUnavailable } from "../retry.js";
import { databaseAway } from "../unavailable.js";

const OUTAGE_WAIT_MS = 5000;

/** Looks values up. The searches that are made in one pass of the event loop share a statement. */
export class CaseFinder {
  private batch: { searches: Search[]; findings: Promise<StoredFinding[]> } | undefined;

  constructor(private readonly database: Database) {}

  /** What it gives was read after the call. */
  async find(searches: readonly Search[]): Promise<StoredFinding[]> {
    if (searches.length === 0) return [];
    const batch = (this.batch ??= { searches: [], findings: this.runSoon() });
    const first = batch.searches.length;
    for (const search of searches) batch.searches.push(search);
    return (await batch.findings).slice(first, first + searches.length);
  }

  private async runSoon(): Promise<StoredFinding[]> {
    await new Promise((resolve) => setImmediate(resolve));
    const { searches } = this.batch!;
    this.batch = undefined;
    const signal = AbortSignal.timeout(OUTAGE_WAIT_MS);
    try {
      return await retryWhileUnavailable(() => findCases(this.database, searches), signal);
    } catch (error) {
      throw signal.aborted ? databaseAway() : error;
    }
  }
}
