import type { Skill } from "../../ir/definition.js";
import { executorName } from "../../executors/serving.js";
import { reserveSlots } from "../../store/work/skill-slots.js";
import { type CaseRef, caseRefOf } from "../case-ref.js";
import { Routine } from "../routine.js";
import type { Services } from "../work/services.js";
import type { Rates } from "./rates.js";
import { type ReadyTask, readReady } from "./ready-tasks.js";
import type { ReservedStarts } from "./reserved-starts.js";

const TASKS_AT_ONCE = 256;
/** Slots that have not been used for this long go back. */
const IDLE_MS = 50;
/** The holder of a slot looks for tasks as it frees it. The poll is for a holder that has died. */
const POLL_MS = 1000;
const LEAST_SPARE = 8;
/** So that the skills which share a rate soon hear of an urgent task. */
const NOTICE_MS = 200;

export function isLimited({ concurrency, rate }: Skill): boolean {
  return concurrency !== undefined || rate !== undefined;
}

export interface ShareOwner {
  readonly rates: Rates;
  /** Undefined while the worker may not lease. */
  workerId(): string | undefined;
  /** How many more attempts the worker could run. */
  room(): number;
  giveTurn(caseRef: CaseRef): Promise<unknown>;
}

/**
 * This worker's part of one skill's `concurrency` and `rate`. Within what it has reserved, tasks are leased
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
  /** That of the last task whose turn it is. A woken case may have others, which are less urgent. */
  private lastRank = Infinity;
  /** Slots for the tasks whose cases are being woken. */
  private promised = 0;
  private mustLook = false;
  /** Those by which its first waiting task goes. */
  private starts: ReservedStarts | undefined;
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

  admits(skill: Skill, rank: number, isItsTurn: boolean): boolean {
    if (this.hasBacklog && (!isItsTurn || rank > this.lastRank)) return false;
    const promised = isItsTurn ? 0 : this.promised;
    const { concurrency } = skill;
    if ((this.owner.rates.of(this.of.tenant, skill)?.usable ?? Infinity) <= promised) return false;
    if (concurrency === undefined) return true;
    const isValid = this.holder === this.owner.workerId() && concurrency >= this.concurrency;
    return isValid && this.inUse + promised < this.usable;
  }

  take({ concurrency }: Skill): void {
    this.takenAt = performance.now();
    if (concurrency !== undefined) this.inUse++;
  }

  release({ concurrency }: Skill): void {
    if (concurrency === undefined) return;
    this.inUse--;
    this.routine.within(this.hasBacklog ? this.untilRateAllows() : IDLE_MS);
  }

  /** A task has found no slot. The database knows which is next, so its case is not noted. */
  wait(): void {
    this.mustLook = true;
    this.routine.within(this.untilRateAllows());
  }

  stop(): Promise<void> {
    return this.routine.stop();
  }

  private async round(): Promise<void> {
    if (!this.mustLook && !this.hasBacklog && this.reserved === 0) return;
    // A read that skips dead rows may miss a task, which a later one finds.
    this.mustLook = this.services.deadRows.areKept;
    const { takenAt } = this;
    const all = await this.readWaiting();
    const waiting = this.underOneLimit(all);
    const first = waiting[0]?.skill;
    await this.resize(first?.concurrency ? waiting : []);
    const room = first?.concurrency ? this.usable - this.inUse : Math.max(1, this.owner.room());
    const withSlots = waiting.slice(0, Math.max(0, room));
    const giveTurns = (count: number) => this.giveTurns(waiting, count);
    this.starts = first && this.owner.rates.of(this.of.tenant, first);
    const given = await (this.starts?.offer(withSlots, giveTurns) ?? giveTurns(withSlots.length));
    const hasMore = given === TASKS_AT_ONCE || given < all.length;
    // A slot that is freed makes it look again. Nothing else does so for a rate.
    const needsSlot = first?.concurrency && given === withSlots.length && given < waiting.length;
    if (hasMore && !needsSlot) {
      this.mustLook = true;
      const isStuck = given === withSlots.length && this.takenAt === takenAt;
      this.routine.within(isStuck ? NOTICE_MS : this.untilRateAllows());
    }
    if (this.reserved > this.inUse) this.routine.within(IDLE_MS);
  }

  private untilRateAllows(): number {
    return Math.min(Math.max(0, (this.starts?.retryAt ?? 0) - performance.now()), NOTICE_MS);
  }

  /** Wakes the cases of the first `count` tasks. */
  private async giveTurns(waiting: readonly ReadyTask[], count: number): Promise<number> {
    const next = waiting.slice(0, count);
    this.hasBacklog = count < waiting.length;
    this.promised = count;
    this.lastRank = (next.at(-1) ?? waiting[0])?.rank ?? Infinity;
    const cases = new Map(next.map(({ caseId, address }) => [caseId, address]));
    await Promise.all(
      [...cases.values()].map((address) => this.owner.giveTurn(caseRefOf(this.of.tenant, address))),
    );
    this.promised = 0;
    return count;
  }

  /** Those that this worker can run. */
  private async readWaiting(): Promise<ReadyTask[]> {
    if (this.owner.workerId() === undefined) return [];
    const { tenant } = this.of;
    const query = { ...this.of, external: false, limit: TASKS_AT_ONCE };
    return (await readReady(this.services, query)).filter(
      ({ skill, version }) =>
        isLimited(skill) && executorName(this.services.config, tenant, skill, version),
    );
  }

  /** Up to the first whose release has another rate, or a `concurrency` that the first's does not cover. */
  private underOneLimit(tasks: readonly ReadyTask[]): readonly ReadyTask[] {
    const startsOf = (skill: Skill) => this.owner.rates.of(this.of.tenant, skill);
    const end = tasks.findIndex(({ skill }) => {
      const first = tasks[0]!.skill;
      const isLower = (skill.concurrency ?? Infinity) < (first.concurrency ?? Infinity);
      return skill !== first && (isLower || startsOf(skill) !== startsOf(first));
    });
    return end < 0 ? tasks : tasks.slice(0, end);
  }

  private async resize(waiting: readonly ReadyTask[]): Promise<void> {
    const holder = this.owner.workerId() ?? this.holder;
    if (holder === undefined || (waiting.length === 0 && this.concurrency === 0)) return;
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
