import { randomUUID } from "node:crypto";
import {
  type PlaceInLine,
  RESERVED_FOR_MS,
  reserveStarts,
  type StartsRequest,
} from "../../store/work/rates.js";
import { Routine } from "../routine.js";
import type { Services } from "../work/services.js";

/** Starts that have not been asked for in this long go back. */
const IDLE_MS = 50;
/** How soon to ask again for starts that others may give back. */
const CONTENDED_MS = 40;
const POLL_MS = 1000;
const LEAST_SPARE = 64;
/** A holder that dies wastes its spare starts for a period, so they are a small part of the rate. */
const SPARE_SHARE = 1 / 20;

/** The right to start one attempt. Exactly one call of `end` must follow. */
export interface Start {
  /** It may have lapsed while the attempt's lease was committed. */
  isValid(): boolean;
  end(hasStarted: boolean): void;
}

/**
 * The part of a `rate` that this process has reserved for one skill. While it is busy it reserves a
 * few more than it needs, so a rate that is not reached keeps no attempt waiting for the database.
 */
export class ReservedStarts {
  /** When it is worth asking again for a task that was refused. */
  retryAt = 0;
  private readonly holder = randomUUID();
  private unused = 0;
  /** Taken, and not yet ended. */
  private pending = 0;
  /** Started, which the database has yet to hear. */
  private started = 0;
  /** For tasks that are about to take one. */
  private promised = 0;
  private lately = 0;
  /** As far as it knows, the database has this many on record as reserved. */
  private onRecord = 0;
  /** Replaced if it lapses, so that what was taken under it stays void. */
  private term = { endsAt: 0 };
  private renewing: Promise<unknown> = Promise.resolve();
  private readonly routine: Routine;

  constructor(
    private readonly services: Services,
    private readonly of: Pick<StartsRequest, "tenant" | "name" | "rate" | "skill">,
  ) {
    const loop = services.loops.add("the counting of a skill's rate");
    this.routine = new Routine(loop, POLL_MS, () => this.inTurn(() => this.keepUp()));
  }

  get usable(): number {
    return performance.now() < this.term.endsAt ? this.unused : 0;
  }

  take(): Start {
    const { term } = this;
    this.unused--;
    this.pending++;
    this.lately++;
    const runsLow = this.unused < this.spare() / 4;
    this.routine.within(runsLow && this.retryAt === 0 ? 0 : IDLE_MS);
    return {
      isValid: () => performance.now() < term.endsAt,
      end: (hasStarted) => {
        this.pending--;
        if (hasStarted) this.started++;
        // Their period counts from when the database hears of them.
        this.routine.within(this.pending === 0 && this.retryAt > 0 ? 0 : IDLE_MS);
      },
    };
  }

  /** Reserves what it can for these tasks, and keeps that for them while `use` runs. */
  async offer<Result>(
    tasks: readonly PlaceInLine[],
    use: (count: number) => Promise<Result>,
  ): Promise<Result> {
    this.promised += tasks.length;
    try {
      const lacking = () => tasks.slice(this.usable);
      if (lacking().length > 0)
        await this.inTurn(async () => lacking().length > 0 && this.renew(lacking()));
      return await use(Math.min(tasks.length, this.usable));
    } finally {
      this.promised -= tasks.length;
      this.routine.within(IDLE_MS);
    }
  }

  async stop(): Promise<void> {
    await this.routine.stop();
    this.lately = 0;
    await this.inTurn(() => this.keepUp()).catch(this.services.report);
  }

  private inTurn(work: () => Promise<unknown>): Promise<unknown> {
    return (this.renewing = this.renewing.then(work, work));
  }

  private spare(): number {
    if (this.lately === 0 || this.retryAt > 0) return 0;
    return Math.floor(Math.min(this.of.rate.count * SPARE_SHARE, LEAST_SPARE + 8 * this.lately));
  }

  private async keepUp(): Promise<void> {
    if (this.onRecord === 0 && this.started === 0) return;
    await this.renew([]);
    if (this.onRecord > 0) this.routine.within(IDLE_MS);
  }

  private async renew(tasks: readonly PlaceInLine[]): Promise<void> {
    const askedAt = performance.now();
    const wanted = this.spare();
    this.lately = 0;
    this.unused = Math.min(this.usable, this.promised + wanted);
    const { started, holder } = this;
    const kept = this.unused + this.pending;
    const spare = Math.max(0, wanted - this.unused);
    // If no answer comes, the database may have either number.
    this.onRecord = Math.max(this.onRecord, kept + tasks.length + spare);
    const request = { ...this.of, holder, started, kept, tasks, spare };
    const { granted, freeInMs, isContended } = await reserveStarts(this.services.database, request);
    const now = performance.now();
    if (now >= this.term.endsAt) [this.term, this.unused] = [{ endsAt: 0 }, 0];
    this.term.endsAt = askedAt + RESERVED_FOR_MS;
    this.started -= started;
    this.unused += granted;
    this.onRecord = kept + granted;
    if (tasks.length === 0) return;
    const waitMs = Math.min(freeInMs, isContended ? CONTENDED_MS : Infinity);
    this.retryAt = granted < tasks.length ? now + waitMs : 0;
  }
}
