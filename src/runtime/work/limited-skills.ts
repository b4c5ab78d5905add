import { countSlots, readPlannedTasks } from "../../store/work/tasks.js";
import { caseRefOf } from "../case-ref.js";
import { singleFlight } from "../single-flight.js";
import type { Services } from "./services.js";

const CASES_AT_ONCE = 256;

/**
 * Leases the tasks of skills that have a `concurrency`, oldest first. Their slots are counted under
 * a lock, so they are never leased in a group commit: this runs after each commit that makes such a
 * task ready or ends its attempt.
 */
export class LimitedSkills {
  private readonly fillers = new Map<string, () => Promise<void>>();

  constructor(private readonly services: Services) {}

  fill(tenant: string, skill: string): void {
    const name = `${tenant} ${skill}`;
    const filler = this.fillers.get(name) ?? singleFlight(() => this.lease(tenant, skill));
    this.fillers.set(name, filler);
    filler().catch(this.services.report);
  }

  private async lease(tenant: string, skill: string): Promise<void> {
    const { database, releases, queue } = this.services;
    const query = { tenant, skill, external: false, limit: CASES_AT_ONCE };
    const [taken, tasks] = await Promise.all([
      countSlots(database, tenant, skill),
      readPlannedTasks(database, query),
    ]);
    const wakes = new Map<number, Promise<unknown>>();
    let wanted = taken;
    for (const { caseId, address, release } of tasks) {
      const concurrency = (await releases.get(tenant, release))?.linked.find(
        "skill",
        skill,
      )?.concurrency;
      if (concurrency === undefined) continue;
      if (wanted++ >= concurrency) break;
      if (wakes.has(caseId)) continue;
      const options = { limited: { skill, concurrency }, cause: "turn" } as const;
      const wake = queue.submit(caseRefOf(tenant, address), { kind: "wake" }, options);
      wakes.set(caseId, wake.catch(this.services.report));
    }
    await Promise.all(wakes.values());
  }
}
