import type { Host } from "../executors/host.js";
import type { Database } from "../store/database.js";
import type { Timeline } from "../store/primary.js";
import {
  acceptPromotion,
  isUnused,
  type Origin,
  readOrigin,
  recordOrigin,
  revokePromotion,
} from "../store/upkeep/origin.js";
import { singleFlight } from "./single-flight.js";

export const RESTORED_NOTICE =
  "the database is a restored copy, or a promoted standby that may lack commits, so no task runs " +
  "and nothing is sent. " +
  "Run `waybill db restored`, with `--nothing-lost` if the copy has every commit of the original";

/**
 * Knows whether the database is a restored copy on which `db restored` has yet to run.
 *
 * A promoted standby is such a copy, and cannot itself tell whether it was the synchronous one. A
 * process that used the old primary can: it knows how much of the log was confirmed to it. One such
 * process is enough to accept the promotion, and one that was told of more takes that back.
 */
export class RestoreWatch {
  isRestored = false;
  /** Asks the database. For what must not happen twice, the last answer is not fresh enough. */
  readonly check: () => Promise<boolean>;
  /** The origin as this process last found it whole. */
  private whole: { timeline: Timeline | undefined; fingerprint: string | null } | undefined;

  constructor(
    private readonly database: Database,
    private readonly log: Host["log"],
    private readonly trustsPromotions = false,
  ) {
    this.check = singleFlight(async () => {
      const was = this.isRestored;
      const { isRestored, fingerprint } = await this.judge(await readOrigin(database));
      this.isRestored = isRestored;
      if (!isRestored) this.whole = { timeline: database.primary.timeline, fingerprint };
      if (this.isRestored && !was) log.warn({}, `Work has stopped: ${RESTORED_NOTICE}`);
      if (was && !this.isRestored) log.info({}, "The restored database is now safe to serve");
      return this.isRestored;
    });
  }

  async start(): Promise<void> {
    const { database } = this;
    if ((await isUnused(database.writePool)) && (await readOrigin(database)).isRestored) {
      await recordOrigin(database.writePool);
    }
    await this.check();
  }

  /** Accepts a promotion or takes that back, if this process knows better. */
  private async judge(origin: Origin): Promise<Origin> {
    const { database, log } = this;
    const { timeline, previousTimeline } = database.primary;
    const { isRestored, promotedFrom } = origin;
    if (this.mayLackCommits(origin)) {
      if (!origin.isAccepted) return origin;
      await revokePromotion(database.writePool);
    } else {
      if (!isRestored || promotedFrom === null || !timeline) return origin;
      if (promotedFrom !== previousTimeline?.number && !this.trustsPromotions) return origin;
      await acceptPromotion(database.writePool, promotedFrom, timeline.number);
      log.info({ timeline: timeline.number }, "A synchronous standby has become the primary");
    }
    return readOrigin(database);
  }

  private mayLackCommits({ fingerprint, promotedFrom, replayedUpTo }: Origin): boolean {
    const { timeline, previousTimeline: previous } = this.database.primary;
    const { whole } = this;
    // Two standbys that are promoted without knowing of each other give their timelines one number.
    if (whole && whole.timeline === timeline && whole.fingerprint !== fingerprint) return true;
    if (!previous) return false;
    return (
      !previous.isSynchronous ||
      (promotedFrom ?? Infinity) < previous.number ||
      (replayedUpTo ?? Infinity) < previous.confirmedUpTo
    );
  }
}
