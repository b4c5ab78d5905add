import type { CaseRef } from "../case-ref.js";
import { CountsByName } from "../queue/counts-by-name.js";
import { waitAtMost } from "../wait-at-most.js";
import { AttemptMemory } from "./attempt-memory.js";
import { WaitingCases } from "./waiting-cases.js";

/** The rest of a wide `each` is left to other workers, or to this one as its attempts end. */
const ATTEMPTS_PER_CASE = 256;

/** Shares out the attempts that one worker may run at once, so that no case or tenant starves. */
export class WorkerSlots {
  private readonly byTenant = new CountsByName();
  private readonly byCase = new CountsByName();
  private readonly memory = new AttemptMemory();
  /** The cases with ready tasks and no slot for them. */
  private readonly waiting = new WaitingCases();
  /** Turns that have been given, and not yet used. */
  private readonly turns = new CountsByName();
  /** Set while no attempt may start. */
  private reopening: NodeJS.Timeout | undefined;
  private onEmpty: (() => void) | undefined;

  constructor(
    private readonly capacity: number,
    private readonly giveTurn: (caseRef: CaseRef) => Promise<unknown>,
  ) {}

  get room(): number {
    return this.reopening ? 0 : this.capacity - this.byTenant.total;
  }

  get hasRoom(): boolean {
    return this.waiting.size === 0 && this.room > 0;
  }

  /** A case carries on with its own tasks only while no other of its tenant waits for a turn. */
  admits(caseRef: CaseRef, isItsTurn: boolean): boolean {
    const { tenant } = caseRef;
    if (!isItsTurn && this.waiting.has(tenant)) return false;
    if (this.isCaseFull(caseRef) || !this.memory.hasRoomFor(tenant)) return false;
    return this.mayTake(this.byTenant.of(tenant), this.room);
  }

  take(caseRef: CaseRef, inputBytes: number, factsBytes: number): void {
    const { tenant, name } = caseRef;
    this.memory.add(tenant, inputBytes);
    this.memory.setFacts(caseRef, factsBytes);
    this.byTenant.add(tenant, 1);
    this.byCase.add(name, 1);
  }

  /** The attempt's memory, which its result adds to, stays taken until `freeMemory`. */
  release(caseRef: CaseRef, resultBytes: number): void {
    const { tenant, name } = caseRef;
    this.byTenant.add(tenant, -1);
    this.byCase.add(name, -1);
    this.memory.add(tenant, resultBytes);
    if (this.byCase.of(name) === 0) this.memory.setFacts(caseRef, 0);
    if (this.byTenant.total === 0) this.onEmpty?.();
    this.giveTurns();
  }

  freeMemory(tenant: string, bytes: number): void {
    this.memory.add(tenant, -bytes);
    this.giveTurns();
  }

  /** A full case needs no turn, since it is decided again when one of its attempts ends. */
  wait(caseRef: CaseRef, rank: number): void {
    if (this.isCaseFull(caseRef)) return;
    this.waiting.add(caseRef, rank);
    this.giveTurns();
  }

  /** Admits nothing until `open`, or for `closedMs`, and waits a while for all attempts to end. */
  async closeAndEmpty(waitMs: number, closedMs: number): Promise<void> {
    clearTimeout(this.reopening);
    this.reopening = setTimeout(() => this.open(), closedMs).unref();
    if (this.byTenant.total === 0) return;
    await waitAtMost(waitMs, new Promise<void>((resolve) => (this.onEmpty = resolve)));
  }

  open(): void {
    clearTimeout(this.reopening);
    this.reopening = undefined;
    this.giveTurns();
  }

  private isCaseFull({ name }: CaseRef): boolean {
    return this.byCase.of(name) >= ATTEMPTS_PER_CASE;
  }

  /** A tenant may hold four times as many as are left, so a fifth stay free for the next. */
  private mayTake(held: number, left: number): boolean {
    return held < 4 * left;
  }

  private giveTurns(): void {
    const { byTenant, turns } = this;
    while (this.waiting.size > 0) {
      const caseRef = this.waiting.shift(
        (tenant) =>
          this.memory.hasRoomFor(tenant) &&
          this.mayTake(byTenant.of(tenant) + turns.of(tenant), this.room - turns.total),
      );
      if (!caseRef) return;
      turns.add(caseRef.tenant, 1);
      void this.giveTurn(caseRef).finally(() => {
        turns.add(caseRef.tenant, -1);
        this.giveTurns();
      });
    }
  }
}
