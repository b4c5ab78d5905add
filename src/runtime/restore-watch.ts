import type { Host } from "../executors/host.js";
import type { Database } from "../store/database.js";
import { isRestored, isUnused, recordOrigin } from "../store/upkeep/origin.js";
import { singleFlight } from "./single-flight.js";

export const RESTORED_NOTICE =
  "the database is a restored copy, so no task runs and nothing is sent. " +
  "Run `waybill db restored`, with `--nothing-lost` if the copy has every commit of the original";

/** Knows whether the database is a restored copy on which `db restored` has yet to run. */
export class RestoreWatch {
  isRestored = false;
  /** Asks the database. For what must not happen twice, the last answer is not fresh enough. */
  readonly check: () => Promise<boolean>;

  constructor(
    private readonly database: Database,
    log: Host["log"],
  ) {
    this.check = singleFlight(async () => {
      const was = this.isRestored;
      this.isRestored = await isRestored(database.writePool);
      if (this.isRestored && !was) log.warn({}, `Work has stopped: ${RESTORED_NOTICE}`);
      if (was && !this.isRestored) log.info({}, "The restored database is now safe to serve");
      return this.isRestored;
    });
  }

  async start(): Promise<void> {
    const { writePool } = this.database;
    if ((await isUnused(writePool)) && (await isRestored(writePool))) await recordOrigin(writePool);
    await this.check();
  }
}
