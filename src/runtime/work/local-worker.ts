import { randomBytes } from "node:crypto";
import { hostname } from "node:os";
import { tidyJobs, unlockJobs } from "../../store/work/jobs.js";
import { forgetOldStarts } from "../../store/work/rates.js";
import { readOrphans, wakeReadyCases } from "../../store/work/tasks.js";
import {
  addWorker,
  removeWorkers,
  type WorkerReport,
  writeHeartbeat,
} from "../../store/work/workers.js";
import { caseRefOf } from "../case-ref.js";
import { LocalAdmission } from "../admission/admission.js";
import { KnownPauses } from "../admission/known-pauses.js";
import { PendingStarts } from "../admission/pending-starts.js";
import type { Loop } from "../loops.js";
import { Routine } from "../routine.js";
import { isUnavailable } from "../unavailable.js";
import { Attempts } from "./attempts.js";
import { JobPool } from "./job-pool.js";
import { offerOf } from "./roster.js";
import type { Services } from "./services.js";

const ORPHANS_AT_ONCE = 2000;
/** The share of `silenceMs` that a worker gets to be heard again, once it could connect. */
const RECONNECTING = 0.4;

export interface WorkerOptions {
  /** How many attempts it runs at once. */
  readonly concurrency: number;
  /** How long another may be silent before it is reaped. It beats ten times as often. */
  readonly silenceMs: number;
}

/** This process as a worker: its identity, its heartbeat, its jobs and its attempts. */
export class LocalWorker {
  readonly admission: LocalAdmission;
  readonly attempts: Attempts;
  readonly pauses = new KnownPauses();
  readonly pendingStarts = new PendingStarts();
  private registeredId: string | undefined;
  private jobs: JobPool | undefined;
  private stopping = false;
  private described: { readonly id: string; readonly since: number } | undefined;
  private announced = "";
  private mustWakeReady = false;
  private beatAt = -Infinity;
  private hasBeatFailed = false;
  private healthySince = Infinity;
  private sweptAt = -Infinity;
  private othersSeen: readonly string[] = [];
  private readonly jobLoop: Loop;
  private readonly heartbeat: Routine;
  private readonly upkeep: Routine;

  constructor(
    private readonly services: Services,
    private readonly options: WorkerOptions,
  ) {
    const { loops } = services;
    this.admission = new LocalAdmission(
      services,
      options.concurrency,
      () => this.id,
      this.pauses,
      this.pendingStarts,
    );
    this.attempts = new Attempts(services);
    const everyMs = options.silenceMs / 10;
    this.jobLoop = loops.add("the job queue");
    this.heartbeat = new Routine(loops.add("the heartbeat"), everyMs, () => this.beat());
    // Apart from the heartbeat, which nothing slow may hold up.
    this.upkeep = new Routine(loops.add("the worker's upkeep"), everyMs, () => this.keepUp());
  }

  /**
   * Undefined while it may not lease or send: as it stops, once others may have taken it for dead,
   * and on a restored database.
   */
  get id(): string | undefined {
    const mostSilenceMs = this.options.silenceMs * (this.hasBeatFailed ? RECONNECTING : 1);
    const heard = performance.now() - this.beatAt < mostSilenceMs;
    const isHalted = this.stopping || this.services.restore.isRestored;
    return heard && !isHalted ? this.registeredId : undefined;
  }

  async start(): Promise<void> {
    await this.beat();
    this.heartbeat.within(Infinity);
    this.upkeep.within(0);
  }

  /** Tells the others at once of a new configuration, and hears of pauses. */
  announce(): void {
    this.heartbeat.within(0);
    this.upkeep.within(0);
  }

  async drain(waitMs: number): Promise<void> {
    this.stopping = true;
    this.heartbeat.within(0);
    await Promise.all([this.jobs?.stop(), this.attempts.drain(waitMs)]);
  }

  async leave(): Promise<void> {
    await Promise.all([this.heartbeat.stop(), this.upkeep.stop(), this.admission.stop()]);
    await this.jobs?.stop();
    if (this.registeredId === undefined) return;
    const { database, report } = this.services;
    await removeWorkers(database, [{ id: this.registeredId }]).catch(report);
  }

  private describe(id: string): WorkerReport {
    const now = this.services.clock.now();
    if (this.described?.id !== id) this.described = { id, since: now };
    const begunBefore = this.pendingStarts.begunBefore(now);
    const offer = { ...offerOf(this.services.config), since: this.described.since, begunBefore };
    const hasRoom = this.admission.hasRoom && !this.stopping;
    return { id, poolId: this.jobs?.id ?? null, offer, hasRoom };
  }

  private async beat(): Promise<void> {
    const { host } = this.services;
    const id = this.registeredId;
    if (id !== undefined && !(await this.report(id))) {
      host.log.warn({ worker: id }, "This worker was taken for dead; it gives up its attempts");
      this.registeredId = undefined;
      this.attempts.loseAll();
      this.sweptAt = -Infinity;
    }
    if (this.registeredId === undefined) await this.join();
    const now = performance.now();
    if (now - this.beatAt > this.options.silenceMs / 2) this.healthySince = now;
    this.beatAt = now;
    this.hasBeatFailed = false;
    if (this.registeredId && this.jobs?.isStopping) await this.renewJobs(this.registeredId);
  }

  /** Writes a heartbeat and hears of pauses. False if the worker has been reaped. */
  private async report(id: string): Promise<boolean> {
    const writing = writeHeartbeat(this.services.database, this.describe(id), this.pauses.ids);
    const pauses = await writing.catch((error) => {
      this.hasBeatFailed = true;
      throw error;
    });
    if (!pauses) return false;
    const { hasNew, hasLifted } = this.pauses.replace(pauses);
    if (hasLifted) this.mustWakeReady = true;
    if (hasNew || hasLifted) this.announce();
    return true;
  }

  private async join(): Promise<void> {
    if (this.stopping) return;
    const id = `${hostname().slice(0, 32)}-${randomBytes(5).toString("hex")}`;
    await addWorker(this.services.database, this.describe(id));
    // A pause that is answered from here on waits for this worker. It must know of the earlier ones.
    await this.report(id);
    this.registeredId = id;
    this.announced = "";
    await this.renewJobs(id);
  }

  private async renewJobs(id: string): Promise<void> {
    if (this.stopping) return;
    const old = this.jobs;
    this.jobs = new JobPool(this.services, id, this.jobLoop);
    if (!old) return;
    void old.stop();
    await unlockJobs(this.services.database, [old.id]);
  }

  private async keepUp(): Promise<void> {
    const { database, config, restore } = this.services;
    if (this.registeredId !== undefined) await this.attempts.checkLeases(this.registeredId);
    if (restore.isRestored) this.announced = "";
    if (this.stopping || restore.isRestored) return;
    const offer = JSON.stringify(offerOf(config));
    if (offer !== this.announced || this.mustWakeReady) {
      this.mustWakeReady = false;
      this.announced = "";
      await wakeReadyCases(database);
      this.announced = offer;
    }
    await this.reapSilent();
    this.noteDepartures();
    if (performance.now() - this.sweptAt >= this.options.silenceMs) await this.sweep();
  }

  /** After an outage all are silent, so only one that has itself been heard for a while judges. */
  private async reapSilent(): Promise<void> {
    const { database, roster } = this.services;
    const { silenceMs } = this.options;
    const now = performance.now();
    const reconnectingMs = silenceMs * RECONNECTING;
    if (now - this.healthySince < reconnectingMs || now - this.beatAt > silenceMs / 2) return;
    await roster.refresh();
    const silent = roster.workers.filter(
      ({ silentMs, disconnectedMs }) => silentMs >= silenceMs || disconnectedMs >= reconnectingMs,
    );
    // If these questions have waited through an outage, the silence that they found proves nothing.
    if (silent.length === 0 || performance.now() - now > reconnectingMs) return;
    this.sweptAt = -Infinity;
    await removeWorkers(database, silent);
    await roster.refresh();
  }

  /** Every worker sweeps when another has gone, since the one that removed it may be the next to die. */
  private noteDepartures(): void {
    const others = this.services.roster.workers.map(({ id }) => id);
    if (this.othersSeen.some((id) => !others.includes(id))) this.sweptAt = -Infinity;
    this.othersSeen = others;
  }

  /** Ends the attempts of workers that have no row, whoever removed it and whenever they leased. */
  private async sweep(): Promise<void> {
    const { database, queue, report } = this.services;
    const orphans = await readOrphans(database, ORPHANS_AT_ONCE);
    if (orphans.some(({ workers }) => workers.some((id) => id === this.registeredId))) {
      // It must take its new id first, or it would lease them again under the old one.
      this.heartbeat.within(0);
      return;
    }
    let isDone = orphans.length < ORPHANS_AT_ONCE;
    await Promise.all(
      orphans.map(({ tenant, address, workers }) =>
        queue
          .submit(caseRefOf(tenant, address), { kind: "reap", workers }, { reload: true })
          .catch((error) => {
            if (isUnavailable(error)) isDone = false;
            report(error);
          }),
      ),
    );
    await tidyJobs(database);
    await forgetOldStarts(database);
    this.sweptAt = isDone ? performance.now() : -Infinity;
  }
}
