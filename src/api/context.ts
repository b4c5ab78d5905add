import type { Logger } from "pino";
import type { ApiStore } from "../runtime/api-store.js";
import type { Engine } from "../runtime/engine.js";
import type { Feed } from "../runtime/feed/feed.js";
import type { Room } from "../runtime/feed/subscription.js";
import type { Limits } from "../values/limits.js";
import type { Access } from "./access/access.js";
import type { AnswerBudget } from "./answers/answer-budget.js";
import type { AskedValues } from "./answers/asked-values.js";
import type { Folder } from "./console/folder.js";

export interface Services {
  readonly engine: Engine;
  readonly feed: Feed;
  readonly store: ApiStore;
  readonly log: Logger;
  readonly limits: Limits;
  /** Only under `dev`. */
  readonly folder?: Folder | undefined;
}

/** The services, and whom they are used for. */
export interface Viewpoint extends Services {
  /** A subscription's changes with `refresh`. */
  access: Access;
}

/** What every resolver of one operation is given. */
export interface Context extends Viewpoint {
  /** The scheme and host by which the caller reached this server. */
  readonly origin: string;
  /** How many items the lists of this answer have so far. */
  items: number;
  /** Counts what this answer reads. A subscription's source has none: only its items do. */
  readonly budget: AnswerBudget | undefined;
  asked: AskedValues;
  /** For a subscription's source: where its next item will go. */
  readonly room?: Room;
  /** Looks at the caller's access again. Throws once their key is revoked or their token expired. */
  refresh(): Promise<void>;
  /** Runs something that waits. The signal aborts when the caller leaves or the server stops. */
  whileConnected<Result>(wait: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}
