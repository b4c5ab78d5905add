import { FairQueue } from "../queue/fair-queue.js";
import type { CaseRef } from "../case-ref.js";
import { CountsByName } from "../queue/counts-by-name.js";

/** The rest of a wide `each` is left to other workers, or to this one as its attempts end. */
const ATTEMPTS_PER_CASE = 256;
/** Past this many, a case waits for its `wake_at` instead. */
const WAITING_CASES = 100_000;

/** Shares out the attempts that one worker may run at once, so that no case or tenant starves. */
export class Slots {
  private readonly byTenant = new CountsByName();
  private readonly byCase = new CountsByName();
  /** The cases with ready tasks and no slot for them. */
  private readonly waiting = new FairQueue<CaseRef>();
  private readonly waitingNames = new Set<string>();
  private readonly waitingByTenant = new CountsByName();
  /** Turns that have been given, and not yet used. */
  private readonly turns = new CountsByName();

  constructor(
    private readonly capacity: number,
    private readonly giveTurn: (caseRef: CaseRef) => Promise<unknown>,
  ) {}

  get hasRoom(): boolean {
    return this.waiting.size === 0 && this.byTenant.total < this.capacity;
  }

  isCaseFull({ name }: CaseRef): boolean {
    return this.byCase.of(name) >= ATTEMPTS_PER_CASE;
  }

  /** A case carries on with its own tasks only while no other of its tenant waits for a turn. */
  isFree({ tenant }: CaseRef, isItsTurn: boolean): boolean {
    if (!isItsTurn && this.waitingByTenant.of(tenant) > 0) return false;
    return this.admits(this.byTenant.of(tenant), this.byTenant.total);
  }

  take({ tenant, name }: CaseRef): void {
    this.byTenant.add(tenant, 1);
    this.byCase.add(name, 1);
  }

  release({ tenant, name }: CaseRef, count: number): void {
    if (count === 0) return;
    this.byTenant.add(tenant, -count);
    this.byCase.add(name, -count);
    this.giveTurns();
  }

  wait(caseRef: CaseRef): void {
    if (this.waitingNames.has(caseRef.name) || this.waiting.size >= WAITING_CASES) return;
    this.waitingNames.add(caseRef.name);
    this.waitingByTenant.add(caseRef.tenant, 1);
    this.waiting.push(caseRef.tenant, caseRef);
    this.giveTurns();
  }

  /** A tenant may hold four times as many as are left, so a fifth stay free for the next. */
  private admits(held: number, total: number): boolean {
    return held < 4 * (this.capacity - total);
  }

  private giveTurns(): void {
    const { byTenant, turns } = this;
    while (this.waiting.size > 0) {
      const caseRef = this.waiting.shift((tenant) =>
        this.admits(byTenant.of(tenant) + turns.of(tenant), byTenant.total + turns.total),
      );
      if (!caseRef) return;
      this.waitingNames.delete(caseRef.name);
      this.waitingByTenant.add(caseRef.tenant, -1);
      turns.add(caseRef.tenant, 1);
      void this.giveTurn(caseRef).finally(() => {
        turns.add(caseRef.tenant, -1);
        this.giveTurns();
      });
    }
  }
}
