import { executorName } from "../../executors/serving.js";
import { reserveSlots } from "../../store/work/skill-slots.js";
import { type CaseRef, caseRefOf } from "../case-ref.js";
import { Routine } from "../routine.js";
import type { Services } from "../work/services.js";
import { type ReadyTask, readReady } from "./ready-tasks.js";

const TASKS_AT_ONCE = 256;
/** Slots that have not been used for this long go back. */
const IDLE_MS = 50;
/** The holder of a slot looks for tasks as it frees it. The poll is for a holder that has died. */
const POLL_MS = 1000;
const LEAST_SPARE = 8;

export interface ShareOwner {
  /** Undefined while the worker may not lease. */
  workerId(): string | undefined;
  /** How many more attempts the worker could run. */
  room(): number;
  giveTurn(caseRef: CaseRef): Promise<unknown>;
}

/**
 * The part of one skill's `concurrency` that this worker has reserved. Within it, tasks are leased
 * in group commits like any others. While the worker is busy it reserves more than it uses, and
 * makes up for that by running the tasks that other workers find no slot for.
 */
export class SkillShare {
  private inUse = 0;
  /** Never more than the database has on record for `holder`. */
  private usable = 0;
  private reserved = 0;
  private holder: string | undefined;
  /** That of the release by which the slots were reserved. */
  private concurrency = 0;
  /** Older tasks wait, so a new one must not take a slot as it becomes ready. */
  private hasBacklog = false;
  /** Slots for the tasks whose cases are being woken. */
  private promised = 0;
  private mustLook = false;
  private takenAt = -Infinity;
  private readonly routine: Routine;

  constructor(
    private readonly services: Services,
    private readonly owner: ShareOwner,
    private readonly of: { readonly tenant: string; readonly skill: string },
  ) {
    const loop = services.loops.add("the sharing of a skill's slots");
    this.routine = new Routine(loop, POLL_MS, () => this.round());
  }

  admits(concurrency: number, isItsTurn: boolean): boolean {
    if (this.hasBacklog && !isItsTurn) return false;
    const isValid = this.holder === this.owner.workerId() && concurrency >= this.concurrency;
    return isValid && this.inUse + (isItsTurn ? 0 : this.promised) < this.usable;
  }

  take(): void {
    this.inUse++;
    this.takenAt = performance.now();
  }

  release(): void {
    this.inUse--;
    this.routine.within(this.hasBacklog ? 0 : IDLE_MS);
  }

  /** A task has found no slot. The database knows which is next, so its case is not noted. */
  wait(): void {
    this.mustLook = true;
    this.routine.within(0);
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }

  private async round(): Promise<void> {
    if (!this.mustLook && !this.hasBacklog && this.reserved === 0) return;
    this.mustLook = false;
    const { takenAt } = this;
    const waiting = await this.readWaiting();
    await this.resize(waiting);
    const next = waiting.slice(0, Math.max(0, this.usable - this.inUse));
    this.hasBacklog = next.length < waiting.length;
    this.promised = next.length;
    const cases = new Map(next.map(({ caseId, address }) => [caseId, address]));
    await Promise.all(
      [...cases.values()].map((address) => this.owner.giveTurn(caseRefOf(this.of.tenant, address))),
    );
    this.promised = 0;
    if (next.length === TASKS_AT_ONCE && this.takenAt > takenAt) this.wait();
    else if (this.reserved > this.inUse) this.routine.within(IDLE_MS);
  }

  /** Those that this worker can run, up to the first that a release with a lower limit governs. */
  private async readWaiting(): Promise<ReadyTask[]> {
    if (this.owner.workerId() === undefined) return [];
    const { tenant } = this.of;
    const query = { ...this.of, external: false, limit: TASKS_AT_ONCE };
    const mine = (await readReady(this.services, query)).filter(
      ({ skill, version }) =>
        skill.concurrency && executorName(this.services.config, tenant, skill, version),
    );
    const end = mine.findIndex(({ skill }) => skill.concurrency! < mine[0]!.skill.concurrency!);
    return end < 0 ? mine : mine.slice(0, end);
  }

  private async resize(waiting: readonly ReadyTask[]): Promise<void> {
    const holder = this.owner.workerId() ?? this.holder;
    if (holder === undefined) return;
    const concurrency = waiting[0]?.skill.concurrency ?? this.concurrency;
    if (holder !== this.holder || concurrency !== this.concurrency) this.usable = 0;
    const isBusy = performance.now() - this.takenAt < IDLE_MS;
    const more = waiting.length + (isBusy ? this.inUse + LEAST_SPARE : 0);
    const room = Math.max(1, this.owner.room());
    const wanted = Math.min(concurrency, this.inUse + Math.min(more, room));
    const hasTooMany = Math.max(wanted, this.inUse) < this.reserved / (isBusy ? 4 : 1);
    if (wanted <= this.usable && !hasTooMany) return;
    this.usable = Math.min(this.usable, wanted);
    const kept = Math.max(this.usable, this.inUse);
    // If no answer comes, the database may have either number.
    this.reserved = Math.max(this.reserved, wanted);
    const request = { ...this.of, holder, concurrency, wanted, kept };
    this.usable = await reserveSlots(this.services.database, request);
    this.reserved = Math.max(this.usable, kept);
    this.holder = holder;
    this.concurrency = concurrency;
    // Another worker may have been refused these slots since the tasks were read.
    if (hasTooMany) this.wait();
  }
}
