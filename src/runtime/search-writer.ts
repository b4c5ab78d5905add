import type { Database } from "../store/database.js";
import { catchUpSearch } from "../store/finding/catch-up.js";
import { NewerFormat } from "../store/formats.js";
import type { Loops } from "./loops.js";
import type { ReleaseCache } from "./release-cache.js";
import { Routine } from "./routine.js";

/** Commits gather for this long, so that a round costs little for each. */
const GATHER_MS = 400;
/** Under load they gather for longer: there are fewer rounds, and fewer cases are in two. */
const BUSY_GATHER_MS = 800;
const BUSY_COMMITS = 8;
/** Only for a round that failed, or that another process began and did not end. */
const EVERY_MS = 3000;

/** Keeps the words and sort keys of cases up to date. Every process has one, and they take turns. */
export class SearchWriter {
  private readonly routine: Routine;
  private gatherMs = GATHER_MS;

  constructor(services: { database: Database; releases: ReleaseCache; loops: Loops }) {
    const { database, releases, loops } = services;
    this.routine = new Routine(loops.add("the search data"), EVERY_MS, async () => {
      try {
        const { commits, hasMore } = await catchUpSearch(database, releases.get.bind(releases));
        this.gatherMs = commits >= BUSY_COMMITS ? BUSY_GATHER_MS : GATHER_MS;
        if (hasMore) this.routine.within(0);
      } catch (error) {
        // The newer process that deployed the release does the work.
        if (!(error instanceof NewerFormat)) throw error;
      }
    });
  }

  lookSoon(): void {
    this.routine.within(this.gatherMs);
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }
}
