import { EventEmitter, once } from "node:events";
import type { Id } from "../../kernel/rows.js";
import { Refusal } from "../../values/refusal.js";
import { findClaimable, withSlots } from "../admission/admission.js";
import type { ReadyTask } from "../admission/ready-tasks.js";
import type { Claimed, ClaimRequest } from "../engine.js";
import { caseRefOf } from "../case-ref.js";
import { RESTORED_NOTICE } from "../restore-watch.js";
import { refuseIfAway } from "../unavailable.js";
import type { Services } from "./services.js";

/** Tasks that this process makes ready are heard of at once, and those of others by asking. */
const POLL_MS = 200;
/** How often a claim looks again at once, when others have taken all that it found. */
const RACES = 8;

/** Hands external tasks to the workers that ask for them. */
export class Claims {
  private readonly news = new EventEmitter().setMaxListeners(0);
  /** Tasks that a claim in this process is after, which the others then pass over. */
  private readonly sought = new Set<Id>();
  private stopped = false;

  constructor(private readonly services: Services) {}

  announce(tenant: string, skill: string): void {
    this.news.emit(`${tenant} ${skill}`);
  }

  stop(): void {
    this.stopped = true;
  }

  async claim(tenant: string, request: ClaimRequest): Promise<Claimed[]> {
    const deadline = performance.now() + request.waitMs;
    for (let races = 0; !this.stopped && !request.signal?.aborted;) {
      const found = await this.find(tenant, request).catch(refuseIfAway);
      const free = found.filter(({ id }) => !this.sought.has(id)).slice(0, request.limit);
      const mine = firstWithin(free, this.services.releases.limits.answerBytes / 2);
      const claimed = request.signal?.aborted ? [] : await this.take(tenant, mine, request);
      if (claimed.length > 0) return claimed;
      if (found.length > 0 && races++ < RACES) continue;
      const leftMs = Math.ceil(deadline - performance.now());
      if (leftMs <= 0) break;
      await this.hear(tenant, request.skills, Math.min(leftMs, POLL_MS));
    }
    return [];
  }

  private async hear(tenant: string, skills: readonly string[], waitMs: number): Promise<void> {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), waitMs);
    const heard = skills.map((name) => once(this.news, `${tenant} ${name.split("@")[0]}`, waiting));
    await Promise.any(heard).catch(() => {});
    clearTimeout(timer);
    waiting.abort();
  }

  private async find(tenant: string, request: ClaimRequest): Promise<ReadyTask[]> {
    const { restore } = this.services;
    const found = await findClaimable(this.services, tenant, request, [...this.sought]);
    if (restore.isRestored || found.some(({ skill }) => skill.unrepeatable)) await restore.check();
    if (!restore.isRestored) return found;
    throw new Refusal("UNAVAILABLE", `No task can be claimed: ${RESTORED_NOTICE}.`);
  }

  private async take(tenant: string, tasks: readonly ReadyTask[], request: ClaimRequest) {
    for (const { id } of tasks) this.sought.add(id);
    const lease = (admitted: readonly ReadyTask[]) => this.lease(tenant, admitted, request);
    return withSlots(this.services, { tenant, worker: request.worker }, tasks, lease)
      .catch(refuseIfAway)
      .finally(() => tasks.forEach(({ id }) => this.sought.delete(id)));
  }

  private async lease(tenant: string, tasks: readonly ReadyTask[], request: ClaimRequest) {
    const { worker, leaseMs } = request;
    const groups = new Map<Id, ReadyTask[]>();
    for (const task of tasks) groups.set(task.caseId, [...(groups.get(task.caseId) ?? []), task]);
    const claims = [...groups.values()].map((group) => {
      const taskIds = group.map(({ id }) => id);
      const caseRef = caseRefOf(tenant, group[0]!.address);
      return this.services.queue.submit(caseRef, { kind: "claim", taskIds, worker, leaseMs });
    });
    const outcomes = await Promise.allSettled(claims);
    const claimed = outcomes.flatMap((outcome): Claimed[] => {
      if (outcome.status === "rejected") return [];
      const { case: row, started } = outcome.value;
      const external = started.filter(({ skill }) => skill.executor === "external");
      return external.map((attempt) => ({ case: row, attempt }));
    });
    // Leases that were won must reach their worker, whatever became of the others.
    if (claimed.length === 0) await Promise.all(claims);
    return claimed;
  }
}

/** At least one. An answer that was too large to send would leave its tasks leased to nobody. */
function firstWithin(tasks: readonly ReadyTask[], mostBytes: number): readonly ReadyTask[] {
  let total = 0;
  const end = tasks.findIndex(({ bytes }) => (total += bytes) > mostBytes);
  return end === -1 ? tasks : tasks.slice(0, Math.max(1, end));
}
