import type { Database } from "../../store/database.js";
import { catchUpEntries } from "../../store/reports/write-entries.js";
import type { Loops } from "../loops.js";
import { Routine } from "../routine.js";

/** A report does not wait for the entries, so commits can gather until a round is worth its cost. */
const GATHER_MS = 2000;
/** Only for a round that failed, or that another process began and did not end. */
const EVERY_MS = 15_000;

/** Writes the entries that reports count. Every process has one, and they take turns. */
export class EntryWriter {
  private readonly routine: Routine;

  constructor({ database, loops }: { database: Database; loops: Loops }) {
    this.routine = new Routine(loops.add("the report entries"), EVERY_MS, async () => {
      const waitMs = await catchUpEntries(database.pool);
      if (waitMs !== undefined) this.routine.within(waitMs);
    });
  }

  lookSoon(): void {
    this.routine.within(GATHER_MS);
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }
}
