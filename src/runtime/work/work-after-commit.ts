import { randomInt } from "node:crypto";
import { executorName } from "../../executors/serving.js";
import type { Skill } from "../../ir/definition.js";
import type { Attempt, Uptime, Worker } from "../../kernel/outcome.js";
import type { DeliveryRow, Id, TaskRow, Time } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state/case-state.js";
import { ANY_WORKER, jobFor } from "../../store/work/jobs.js";
import { sizeOf } from "../../values/size-of.js";
import type { Declined, Permit } from "../admission/admission.js";
import type { Outbox } from "../outbox/outbox.js";
import type { PendingChange, WakePlan, AfterCommit } from "../queue/pending-change.js";
import type { CaseRef } from "../case-ref.js";
import type { Request } from "../queue/queued-case.js";
import type { Claims } from "./claims.js";
import type { LocalWorker } from "./local-worker.js";
import type { Relays } from "./relays.js";
import type { KnownWorker } from "./roster.js";
import type { Scheduler } from "./scheduler.js";
import type { Services } from "./services.js";

/** Work that is ready is looked for again this soon, and less often the longer it has waited. */
export const BACKSTOP_MS = { least: 5000, most: 60_000 };

/** How many workers one commit calls on. Each of those calls on more, if work is left. */
const JOBS_PER_SKILL = 3;

/** All that a commit can set going in this process. */
export interface BackgroundWork {
  readonly services: Services;
  readonly worker: LocalWorker | undefined;
  readonly outbox: Outbox | undefined;
  readonly scheduler: Scheduler;
  readonly relays: Relays;
  readonly claims: Claims;
}

interface ReadyGroup {
  readonly skill: Skill;
  readonly version: number;
  readonly count: number;
  /** This process could run it. */
  readonly isServedHere: boolean;
}

/** Leases what this process can run of one change's ready tasks, and finds takers for the rest. */
export class WorkAfterCommit implements AfterCommit {
  private readonly workerId: string | undefined;
  /** Those of the attempts that the pending change leases, by task. */
  private readonly permits = new Map<Id, Permit>();
  private readonly declined: Declined[] = [];
  private ready: readonly ReadyGroup[] = [];
  private wakeAt: Time | null = null;

  constructor(
    private readonly background: BackgroundWork,
    private readonly caseRef: CaseRef,
  ) {
    this.workerId = background.worker?.id;
  }

  get workersSince(): Time | undefined {
    return this.background.services.roster.since;
  }

  get claimUptime(): Uptime | undefined {
    return this.background.services.roster.claimUptime;
  }

  worker({ options }: Request, state: CaseState): Worker | undefined {
    const { caseRef, workerId } = this;
    const { worker, services } = this.background;
    if (workerId === undefined || !worker) return undefined;
    return {
      id: workerId,
      take: (skill, version, task) => {
        const name = executorName(services.config, caseRef.tenant, skill, version);
        if (name === undefined) return undefined;
        // An earlier command of the same write may have leased it, and a later one ended that.
        this.giveBack(task.id);
        const [isItsTurn, factsBytes] = [options.cause === "turn", sizeOf(state.case.facts)];
        const answer = worker.admission.admit(caseRef, task, skill, isItsTurn, factsBytes);
        if ("wait" in answer) return void this.declined.push(answer);
        this.permits.set(task.id, answer);
        return name;
      },
    };
  }

  planWake(pending: PendingChange, state: CaseState, now: Time): WakePlan {
    const { releases, config } = this.background.services;
    const { tenant } = this.caseRef;
    this.ready = state
      .readySkills()
      .map(({ skill: name, skillVersion: version, release, count }) => {
        const skill = releases.loaded(tenant).get(release).linked.get("skill", name);
        const served = executorName(config, tenant, skill, version) !== undefined;
        return { skill, version, count, isServedHere: served && this.workerId !== undefined };
      });
    const { dueAt } = state;
    const overdue = dueAt !== null && dueAt <= now;
    this.wakeAt = dueAt;
    if (overdue || this.ready.length > 0 || state.relays(1).length > 0) {
      const { least, most } = BACKSTOP_MS;
      const backstop = now + Math.min(Math.max(least, now - state.case.ledger.at), most);
      this.wakeAt = overdue ? backstop : Math.min(backstop, dueAt ?? Infinity);
    }
    const passesOn = this.ready.length > 0 && (pending.changed || isFromJob(pending));
    const jobs = passesOn ? this.ready.flatMap((ready) => this.jobsFor(ready)) : [];
    return { wakeAt: this.wakeAt, jobs: jobs.length > 1 ? [...new Set(jobs)] : jobs };
  }

  abandoned(): void {
    for (const taskId of this.permits.keys()) this.giveBack(taskId);
  }

  committed(pending: PendingChange, state: CaseState): void {
    const { services, scheduler, relays } = this.background;
    this.startAttempts(pending, state);
    if (this.wakeAt !== null) scheduler.expect(this.wakeAt);
    const { dueAt } = state;
    const overdue = dueAt !== null && dueAt <= services.clock.now();
    if (overdue && pending.changed && pending.queued.requests.length === 0) {
      services.queue.submit(this.caseRef, { kind: "wake" }).catch(services.report);
    }
    relays.follow(this.caseRef, state);
    this.announceReady(pending);
    if (this.ready.length > 0) this.followLeftTasks(pending);
  }

  /** The jobs by which other workers take over a skill's ready tasks, if any should. */
  private jobsFor(ready: ReadyGroup): string[] {
    const able = this.othersServing(ready);
    // A worker does not queue jobs for any worker, since it could take them back itself.
    if (
      this.workerId === undefined &&
      able.length === this.background.services.roster.workers.length
    ) {
      return [ANY_WORKER];
    }
    if (
      ready.isServedHere &&
      !this.background.worker!.admission.passesOn(this.caseRef.tenant, ready.skill)
    )
      return [];
    const idle = able.filter(({ hasRoom }) => hasRoom);
    const choice = idle.length > 0 || ready.isServedHere ? idle : able;
    const first = randomInt(Math.max(1, choice.length));
    const chosen = [...choice.slice(first), ...choice.slice(0, first)];
    return chosen.slice(0, Math.min(ready.count, JOBS_PER_SKILL)).map(({ id }) => jobFor(id));
  }

  private othersServing({ skill, version }: ReadyGroup): KnownWorker[] {
    return this.background.services.roster.workers.filter(
      (other) => other.id !== this.workerId && other.serves(this.caseRef.tenant, skill, version),
    );
  }

  private startAttempts({ started, ended }: PendingChange, state: CaseState): void {
    const { worker, services } = this.background;
    if (!worker) return;
    for (const token of ended) worker.attempts.lose(token);
    for (const attempt of started) {
      if (!holdsLease(state, attempt)) continue;
      const permit = this.permits.get(attempt.taskId)!;
      this.permits.delete(attempt.taskId);
      worker.attempts.run(this.caseRef, state.case.id, attempt, permit).catch(services.report);
    }
    this.abandoned();
  }

  private giveBack(taskId: Id): void {
    const permit = this.permits.get(taskId);
    this.permits.delete(taskId);
    permit?.endRun();
    permit?.release();
  }

  /** Tells the outbox and the claims that wait of what the commit has made ready for them. */
  private announceReady({ write }: PendingChange): void {
    const { outbox, claims } = this.background;
    for (const { table, row } of write?.rows ?? []) {
      if (table === "deliveries" && isUntried(row as DeliveryRow)) outbox?.wake();
      if (table !== "tasks") continue;
      const { skill, kind, state } = row as TaskRow;
      if (kind === "EXTERNAL" && state === "PLANNED") claims.announce(this.caseRef.tenant, skill!);
    }
  }

  private followLeftTasks(pending: PendingChange): void {
    const { services } = this.background;
    for (const declined of this.declined) declined.wait();
    const wasAlerting = pending.requests.every(({ command }) => command.kind === "unserved");
    if (wasAlerting || services.restore.isRestored) return;
    if (this.unserved().length > 0) this.alertUnserved().catch(services.report);
  }

  private unserved(): string[] {
    const orphaned = this.ready.filter(
      (it) => !it.isServedHere && this.othersServing(it).length === 0,
    );
    return orphaned.map(({ skill, version }) => `${skill.name}@${version}`);
  }

  private async alertUnserved(): Promise<void> {
    const { roster, queue } = this.background.services;
    await roster.refresh();
    const skills = this.unserved();
    if (skills.length > 0) await queue.submit(this.caseRef, { kind: "unserved", skills });
    else await queue.submit(this.caseRef, { kind: "wake" }, { cause: "job" });
  }
}

function isUntried({ state, detail }: DeliveryRow): boolean {
  return state === "ACCEPTED" && detail.lease === undefined;
}

function isFromJob({ requests }: PendingChange): boolean {
  return requests.some(({ options }) => options.cause === "job");
}

/** A later command of the same write may have ended an attempt before it could start. */
function holdsLease(state: CaseState, { skill, taskId, token }: Attempt): boolean {
  const execution = state.tables.tasks.get(taskId)?.detail.executions?.at(-1);
  return (
    skill.executor !== "external" && execution?.token === token && execution.state === "RUNNING"
  );
}
