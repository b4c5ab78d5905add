import { EventEmitter, once } from "node:events";
import type { Id } from "../../kernel/rows.js";
import { readReleasesWith } from "../../store/read-program.js";
import { countSlots, type PlannedTask, readPlannedTasks } from "../../store/work/tasks.js";
import { Refusal } from "../../values/refusal.js";
import type { Claimed, ClaimRequest } from "../engine.js";
import { caseRefOf } from "../case-ref.js";
import type { RequestOptions } from "../queue/queued-case.js";
import { RESTORED_NOTICE } from "../restore-watch.js";
import { refuseIfAway } from "../unavailable.js";
import type { Services } from "./services.js";

/** Tasks that this process makes ready are heard of at once, and those of others by asking. */
const POLL_MS = 200;
/** How often a claim looks again at once, when others have taken all that it found. */
const RACES = 8;

interface Candidate extends PlannedTask {
  readonly limited: RequestOptions["limited"];
}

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
      if (this.services.restore.isRestored) {
        throw new Refusal("UNAVAILABLE", `No task can be claimed: ${RESTORED_NOTICE}.`);
      }
      const mine = found.filter(({ id }) => !this.sought.has(id)).slice(0, request.limit);
      const claimed = request.signal?.aborted ? [] : await this.lease(tenant, mine, request);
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

  private async find(tenant: string, { skills, limit }: ClaimRequest): Promise<Candidate[]> {
    const lists = [...new Set(skills)].map((name) => this.findOf(tenant, name, limit));
    const tasks = (await Promise.all(lists)).flat().sort((a, b) => a.id - b.id);
    return [...new Map(tasks.map((task) => [`${task.caseId} ${task.id}`, task])).values()];
  }

  private async findOf(tenant: string, name: string, limit: number): Promise<Candidate[]> {
    const { database, releases } = this.services;
    const [skill = "", version] = name.split("@");
    const tasks = await readPlannedTasks(database, {
      tenant,
      skill,
      external: true,
      limit,
      except: [...this.sought],
      releases:
        version === undefined
          ? undefined
          : await readReleasesWith(database.pool, tenant, skill, version),
    });
    const candidates: Candidate[] = [];
    let taken: number | undefined;
    for (const task of tasks) {
      const release = await releases.get(tenant, task.release);
      const concurrency = release?.linked.find("skill", skill)?.concurrency;
      if (concurrency !== undefined) {
        taken ??= await countSlots(database, tenant, skill);
        if (taken++ >= concurrency) break;
      }
      candidates.push({ limited: concurrency ? { skill, concurrency } : undefined, ...task });
    }
    return candidates;
  }

  private async lease(tenant: string, tasks: readonly Candidate[], request: ClaimRequest) {
    const { worker, leaseMs } = request;
    const groups = new Map<string, Candidate[]>();
    for (const task of tasks) {
      const name = `${task.caseId} ${task.limited?.skill}`;
      groups.set(name, [...(groups.get(name) ?? []), task]);
      this.sought.add(task.id);
    }
    const claims = [...groups.values()].map((group) => {
      const { address, limited } = group[0] as Candidate;
      const command = {
        kind: "claim",
        taskIds: group.map(({ id }) => id),
        worker,
        leaseMs,
      } as const;
      return this.services.queue.submit(caseRefOf(tenant, address), command, { limited });
    });
    const outcomes = await Promise.allSettled(claims);
    for (const { id } of tasks) this.sought.delete(id);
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
