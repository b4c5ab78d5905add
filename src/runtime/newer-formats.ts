import type { Host } from "../executors/host.js";
import type { Command } from "../kernel/commands.js";
import type { Database } from "../store/database.js";
import type { NewerFormat } from "../store/formats.js";
import { addJob, jobForFormat } from "../store/work/jobs.js";
import type { CaseRef } from "./case-ref.js";
import { refuseIfAway } from "./unavailable.js";
import type { Roster } from "./work/roster.js";

/** A due case that nobody serves is met again every 10 s, so it is never forgotten. */
const REMEMBERED_MS = 30_000;

/** What this process does about the releases and cases that only a newer build may use. */
export class NewerFormats {
  /** By format, as `jobForFormat` names it. */
  private readonly met = new Map<string, { refusal: NewerFormat; at: number; loggedAt: number }>();

  constructor(
    private readonly database: Database,
    private readonly roster: Roster,
    private readonly log: Host["log"],
  ) {}

  note(tenant: string, refusal: NewerFormat): void {
    const [name, at] = [jobForFormat(refusal), performance.now()];
    let loggedAt = this.met.get(name)?.loggedAt ?? -Infinity;
    if (at - loggedAt >= REMEMBERED_MS) {
      loggedAt = at;
      const about = { tenant, reason: refusal.message, isServed: this.isServed(refusal) };
      this.log.warn(about, "Some work is left to a newer version of Waybill");
    }
    this.met.set(name, { refusal, at, loggedAt });
  }

  /** Why this process is not ready, if it has lately met work that no live worker can do. */
  get unreadiness(): string | undefined {
    const stuck = [...this.met.values()].find(
      ({ refusal, at }) => performance.now() - at < REMEMBERED_MS && !this.isServed(refusal),
    )?.refusal;
    return (
      stuck &&
      `some work needs a newer version of Waybill (${stuck.kind} format ${stuck.format}), and no live worker has it`
    );
  }

  /**
   * Has a newer worker wake the case, or commit the outcome of what this process did, so that it is
   * not done again. A wake that nobody would take is dropped: the case's `wake_at` brings it back.
   */
  async passOn({ tenant, address }: CaseRef, refusal: NewerFormat, command?: Command | null) {
    if (!command && !this.isServed(refusal)) return;
    const job = [tenant, address.type, address.key, command] as const;
    await addJob(this.database, jobForFormat(refusal), job).catch(refuseIfAway);
  }

  private isServed({ kind, format }: NewerFormat): boolean {
    return this.roster.workers.some((worker) => worker.reads(kind, format));
  }
}
