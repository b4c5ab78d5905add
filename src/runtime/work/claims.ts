import { EventEmitter, once } from "node:events";
import type { Id } from "../../kernel/rows.js";
import { extendClaimUptime, UPTIME_BEAT_MS } from "../../store/work/claim-uptime.js";
import { readPausesOfWork } from "../../store/work/pauses.js";
import { Refusal } from "../../values/refusal.js";
import { findClaimable, takeStarts, WITHDRAWN, withSlots } from "../admission/admission.js";
import { Rates } from "../admission/rates.js";
import type { ReadyTask } from "../admission/ready-tasks.js";
import type { Start } from "../admission/reserved-starts.js";
import type { Claimed, ClaimRequest } from "../engine.js";
import { caseRefOf } from "../case-ref.js";
import { RESTORED_NOTICE } from "../restore-watch.js";
import { Routine } from "../routine.js";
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
  private readonly rates: Rates;
  /** From the first claim on, so that a lease which runs out in an outage is known for one. */
  private readonly uptime: Routine;
  private hasUptime = false;

  constructor(private readonly services: Services) {
    this.rates = new Rates(services);
    const beat = () => extendClaimUptime(services.database, services.clock.now());
    this.uptime = new Routine(services.loops.add("the claims' heartbeat"), UPTIME_BEAT_MS, beat);
  }

  announce(tenant: string, skill: string): void {
    this.news.emit(`${tenant} ${skill}`);
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([this.rates.stop(), this.uptime.stop()]);
  }

  async claim(tenant: string, request: ClaimRequest): Promise<Claimed[]> {
    const deadline = performance.now() + request.waitMs;
    if (!this.hasUptime) await this.beginUptime().catch(refuseIfAway);
    // Skills whose rate is spent are left out for now, or their tasks would hide those of others.
    const spent = new Map<string, number>();
    for (let races = 0; !this.stopped && !request.signal?.aborted;) {
      const skills = request.skills.filter((name) => !spent.has(name.split("@")[0]!));
      const found = await this.find(tenant, { ...request, skills }).catch(refuseIfAway);
      const free = found.filter(({ id }) => !this.sought.has(id)).slice(0, request.limit);
      const mine = firstWithin(free, this.services.releases.limits.answerBytes / 2);
      const claimed = request.signal?.aborted ? [] : await this.take(tenant, mine, request, spent);
      if (claimed.length > 0) return claimed;
      if (found.length > 0 && races++ < RACES) continue;
      const leftMs = Math.ceil(deadline - performance.now());
      if (leftMs <= 0) break;
      const rateMs = Math.min(...spent.values()) - performance.now();
      spent.clear();
      await this.hear(tenant, skills, Math.max(1, Math.min(leftMs, rateMs, POLL_MS)));
    }
    return [];
  }

  private async beginUptime(): Promise<void> {
    const { database, clock, roster } = this.services;
    await extendClaimUptime(database, clock.now());
    this.uptime.within(Infinity);
    await roster.refresh();
    this.hasUptime = true;
  }

  private async hear(tenant: string, skills: readonly string[], waitMs: number): Promise<void> {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), waitMs);
    const heard = skills.map((name) => once(this.news, `${tenant} ${name.split("@")[0]}`, waiting));
    await Promise.race([...heard, once(waiting.signal, "abort")]).catch(() => {});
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

  private async take(
    tenant: string,
    tasks: readonly ReadyTask[],
    request: ClaimRequest,
    spent: Map<string, number>,
  ) {
    for (const { id } of tasks) this.sought.add(id);
    const lease = async (withSlot: readonly ReadyTask[]) => {
      const starts = new Map<ReadyTask, Start>();
      let claimed: Claimed[] = [];
      try {
        const admitted = await takeStarts(this.rates, tenant, withSlot, { starts, spent });
        claimed = await this.withdraw(tenant, await this.lease(tenant, admitted, request), starts);
        return claimed;
      } finally {
        const given = new Set(claimed.map(keyOfClaimed));
        for (const [task, start] of starts) start.end(given.has(keyOf(task)));
      }
    };
    return withSlots(this.services, { tenant, worker: request.worker }, tasks, lease)
      .catch(refuseIfAway)
      .finally(() => tasks.forEach(({ id }) => this.sought.delete(id)));
  }

  /** Takes back the leases that may no longer begin, now that they are committed, and gives the rest. */
  private async withdraw(tenant: string, leased: Claimed[], starts: ReadonlyMap<ReadyTask, Start>) {
    if (leased.length === 0) return leased;
    const { database, queue, report } = this.services;
    // Leases that were won must reach their worker, even if the database has gone since.
    const processIds = leased.map(({ attempt }) => attempt.task.processId);
    const pauses = await readPausesOfWork(database, tenant, processIds).catch(() => []);
    const lapsed = [...starts].filter(([, start]) => !start.isValid()).map(([task]) => keyOf(task));
    return leased.filter((claimed) => {
      const { taskId, token, skill, task } = claimed.attempt;
      const pause = pauses.find(
        (it) =>
          it.skill === skill.name || (it.caseId === claimed.case.id && it.id === task.processId),
      );
      if (!pause && !lapsed.includes(keyOfClaimed(claimed))) return true;
      const cause = !pause ? "lapsed" : pause.skill ? "paused" : "pausedInstance";
      const end = { state: "WITHDRAWN", why: WITHDRAWN[cause] } as const;
      const { type, key } = claimed.case;
      queue
        .submit(caseRefOf(tenant, { type, key }), { kind: "endAttempt", taskId, token, end })
        .catch(report);
      return false;
    });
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

function keyOf({ caseId, id }: Pick<ReadyTask, "caseId" | "id">): string {
  return `${caseId} ${id}`;
}

function keyOfClaimed({ case: { id: caseId }, attempt }: Claimed): string {
  return keyOf({ caseId, id: attempt.taskId });
}
