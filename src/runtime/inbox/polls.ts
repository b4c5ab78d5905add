import { leasePolls, type Poll, renewPolls } from "../../store/inbox/polls.js";
import { LeasedWork } from "./leased-work.js";
import type { InboxServices } from "./services.js";

/** Each may hold one whole mail in memory. */
const SLOTS = 8;

/** Reads the channels that are due to be polled. */
export function polls(services: InboxServices, leaseMs: number, onEntries: () => void) {
  const { pool } = services.database;
  return new LeasedWork<Poll>(services, leaseMs, {
    name: "the mail reader",
    slots: SLOTS,
    lease: (most) => leasePolls(pool, most, leaseMs),
    renew: (leases) => renewPolls(pool, leases, leaseMs),
    async run(poll, stopping) {
      const { runPoll } = await import("./run-poll.js");
      return runPoll(services, poll, stopping, onEntries);
    },
  });
}
