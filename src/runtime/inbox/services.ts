import type { Links } from "../../connectors/links.js";
import type { Host } from "../../executors/host.js";
import type { Database } from "../../store/database.js";
import type { Limits } from "../../values/limits.js";
import type { Engine } from "../engine.js";
import type { Loops } from "../loops.js";
import type { RestoreWatch } from "../restore-watch.js";

/** What the parts of one inbox share. */
export interface InboxServices {
  readonly engine: Engine;
  readonly database: Database;
  readonly restore: RestoreWatch;
  readonly limits: Limits;
  readonly log: Host["log"];
  /** Loaded at first use, so that a process with no webhooks loads no HTTP client. */
  readonly links: () => Promise<Links>;
  readonly loops: Loops;
  readonly report: (error: unknown) => void;
}
