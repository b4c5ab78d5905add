import type { Time } from "../../kernel/rows.js";
import { CLOCK_SKEW_MS } from "../../kernel/transition/transition.js";
import { readNextWake, scheduleDueCases, wakeCasesAhead } from "../../store/work/jobs.js";
import { Routine } from "../routine.js";
import type { Services } from "./services.js";

/** A process knows of the wakes that it sets itself. The poll is for those of one that has died. */
const POLL_MS = 1000;
/** How long to wait when due cases are locked, or the queue of jobs is full. */
const BLOCKED_MS = 25;

/** Turns due cases into jobs, and keeps up this process's view of the clock and the database. */
export class Scheduler {
  private readonly routine: Routine;
  private blockedMs = BLOCKED_MS;
  private knownJob = 0;
  private checkedAt = -Infinity;

  constructor(private readonly services: Services) {
    this.routine = new Routine(services.loops.add("the scheduler"), POLL_MS, () => this.round());
  }

  async start(): Promise<void> {
    await this.round();
    this.routine.within(POLL_MS);
  }

  expect(wakeAt: Time): void {
    this.routine.within(wakeAt - this.services.clock.now());
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }

  private async round(): Promise<void> {
    const { database, clock, deadRows, roster, restore } = this.services;
    const askedAt = performance.now();
    const { now: databaseTime, wakeAt } = await deadRows.readQueue(
      "wakes",
      (from) => readNextWake(database, from, 2 * POLL_MS),
      (next) => (next.wakeAt === null ? [] : [next.wakeAt]),
    );
    const uncorrected = clock.now();
    clock.correct(databaseTime, askedAt);
    const now = clock.now();
    if (uncorrected - now > CLOCK_SKEW_MS) await wakeCasesAhead(database, now);
    if (wakeAt !== null && wakeAt > now) {
      this.expect(wakeAt);
    } else if (wakeAt !== null && !restore.isRestored) {
      const due = { from: wakeAt, now, knownJob: this.knownJob };
      const added = await scheduleDueCases(database, due);
      this.knownJob = added ?? this.knownJob;
      this.blockedMs = added ? BLOCKED_MS : Math.min(POLL_MS, this.blockedMs * 1.2);
      this.routine.within(added ? 0 : this.blockedMs);
    }
    if (roster.ageMs >= POLL_MS / 2) await roster.refresh();
    if (performance.now() - this.checkedAt < POLL_MS / 2) return;
    this.checkedAt = performance.now();
    await restore.check();
    await deadRows.check();
  }
}
