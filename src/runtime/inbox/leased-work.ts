import { setMaxListeners } from "node:events";
import { Routine } from "../routine.js";
import type { InboxServices } from "./services.js";

const POLL_MS = 1000;

/** Work in the database that one worker at a time does, and that is harmless to repeat. */
export interface Leasable<Lease> {
  readonly name: string;
  readonly slots: number;
  lease(most: number): Promise<Lease[]>;
  renew(leases: Lease[]): Promise<void>;
  /** Says how soon to look for more. */
  run(lease: Lease, stopping: AbortSignal): Promise<number>;
}

/** Leases what is due, and keeps each lease while its work runs. */
export class LeasedWork<Lease> {
  private readonly routine: Routine;
  private readonly running = new Map<Lease, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly services: InboxServices,
    leaseMs: number,
    private readonly work: Leasable<Lease>,
  ) {
    const everyMs = Math.min(POLL_MS, leaseMs / 3);
    this.routine = new Routine(services.loops.add(work.name), everyMs, () => this.round());
    setMaxListeners(0, this.stopping.signal);
  }

  wake(): void {
    this.routine.within(0);
  }

  /** What is under way is left to another worker rather than waited for. */
  async stop(): Promise<void> {
    await this.routine.stop();
    this.stopping.abort();
    await Promise.all(this.running.values());
  }

  private async round(): Promise<void> {
    const { running, work, services } = this;
    if (running.size > 0) await work.renew([...running.keys()]);
    if (services.restore.isRestored) return;
    for (const lease of await work.lease(work.slots - running.size)) {
      const ended = work
        .run(lease, this.stopping.signal)
        .then((delayMs) => this.routine.within(delayMs), services.report)
        .finally(() => running.delete(lease));
      running.set(lease, ended);
    }
  }
}
