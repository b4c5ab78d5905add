import type { Config } from "../../executors/config.js";
import type { Host } from "../../executors/host.js";
import type { Database } from "../../store/database.js";
import type { Clock } from "../clock.js";
import type { CaseFinder } from "../indexes/case-finder.js";
import type { Loops } from "../loops.js";
import type { NewerFormats } from "../newer-formats.js";
import type { CaseQueue } from "../queue/case-queue.js";
import type { ReleaseCache } from "../release-cache.js";
import type { RestoreWatch } from "../restore-watch.js";
import type { DeadRows } from "./dead-rows.js";
import type { Roster } from "./roster.js";

/** What the background work of one engine shares. */
export interface Services {
  readonly database: Database;
  readonly queue: CaseQueue;
  readonly finder: CaseFinder;
  readonly releases: ReleaseCache;
  readonly newerFormats: NewerFormats;
  readonly roster: Roster;
  readonly restore: RestoreWatch;
  readonly deadRows: DeadRows;
  readonly clock: Clock;
  readonly host: Host;
  readonly loops: Loops;
  config: Config;
  /** Notes an error of work that nobody waits for. The case's `wake_at` brings that work back. */
  readonly report: (error: unknown) => void;
}
