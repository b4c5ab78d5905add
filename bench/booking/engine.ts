import type { Desk, OpenReview } from "./drive.js";

/** What an engine is given. */
export interface Setting {
  /** An empty database in a cluster of its own. */
  databaseUrl: string;
  defer(this: void, cleanUp: () => unknown): void;
  now: number;
  /** How many voyages are to be live and quiet before the work begins. */
  quietVoyages: number;
  mailUrl: string;
  /** For each change of facts that a shipper's subscription brings. */
  changed(this: void, party: string, bookingNo: string, facts: object): void;
  /** For each review that the pricing clerk's subscription brings. */
  reviewOpened(this: void, bookingNo: string, review: OpenReview): void;
}

/** A server, reached over HTTP, with a WebSocket for each subscriber. */
export interface Engine extends Pick<Desk, "publish" | "approve"> {
  /** Its Node processes, by name. */
  pids: Record<string, number>;
  /** The facts of the bookings that have ended. */
  ended(): Promise<{ bookingNo: string }[]>;
  countLive(): Promise<number>;
  /** Whether work that it has put off is still to be done. */
  isBehind?(): Promise<boolean>;
  /** Runs the engine's own checks, if it has any. */
  verify?(): Promise<unknown>;
}
