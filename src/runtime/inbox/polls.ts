import { setMaxListeners } from "node:events";
import { leasePolls, type Poll, renewPolls } from "../../store/inbox/polls.js";
import { Routine } from "../routine.js";
import type { InboxServices } from "./services.js";

const ROUND_MS = 1000;
/** Each may hold one whole mail in memory. */
const SLOTS = 8;

/** Leases the channels that are due to be polled, so that one worker at a time reads each. */
export class Polls {
  private readonly routine: Routine;
  private readonly running = new Map<Poll, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly services: InboxServices,
    private readonly leaseMs: number,
    private readonly onEntries: () => void,
  ) {
    const everyMs = Math.min(ROUND_MS, leaseMs / 3);
    this.routine = new Routine(services.loops.add("the mail reader"), everyMs, () => this.round());
    setMaxListeners(0, this.stopping.signal);
  }

  wake(): void {
    this.routine.within(0);
  }

  async stop(): Promise<void> {
    await this.routine.stop();
    this.stopping.abort();
    await Promise.all(this.running.values());
  }

  private async round(): Promise<void> {
    const { running, leaseMs, services } = this;
    const { pool } = services.database;
    if (running.size > 0) await renewPolls(pool, [...running.keys()], leaseMs);
    if (services.restore.isRestored) return;
    for (const poll of await leasePolls(pool, SLOTS - running.size, leaseMs)) {
      const ended = import("./run-poll.js")
        .then(({ runPoll }) => runPoll(services, poll, this.stopping.signal, this.onEntries))
        .then((delayMs) => this.routine.within(delayMs), services.report)
        .finally(() => running.delete(poll));
      running.set(poll, ended);
    }
  }
}
