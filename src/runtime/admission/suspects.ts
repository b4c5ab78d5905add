import { MOST_LOSSES } from "../../kernel/tasks/lost-attempts.js";
import type { CaseRef } from "../case-ref.js";
import { singleFlight } from "../single-flight.js";
import type { WorkerSlots } from "./worker-slots.js";

/*
 * A task that kills its worker takes all the others with it, and nothing says which one it was. So a
 * task whose attempts keep being lost is a suspect. Suspects run in large groups, then in small ones,
 * and at last alone on an empty worker. Each stage costs one more death.
 *
 * The first stages are wide, because the worker that takes over a dead one's tasks may well be the
 * next to die for some other reason, and narrow groups would then keep healthy tasks waiting.
 */
const LAST_CHANCE_LOSSES = MOST_LOSSES - 1;
/** For each stage: how many suspects may run on one worker at once. */
const GROUP_SIZES = [256, 16, 1];
const SUSPECT_LOSSES = MOST_LOSSES - GROUP_SIZES.length;

/** An attempt that has run this long without killing its worker is not waited for any longer. */
const EMPTYING_MS = 10_000;
/** How long a suspect may keep a whole worker to itself. */
const ALONE_MS = 60_000;

export function isSuspect(losses: number): boolean {
  return losses >= SUSPECT_LOSSES;
}

/** Whether suspects with these numbers of losses may run on one worker at once. */
export function mayRunTogether(losses: readonly number[]): boolean {
  return losses.every((count) => losses.length <= (GROUP_SIZES[count - SUSPECT_LOSSES] ?? 1));
}

/** Keeps apart the suspects that this process runs. They start in the order in which they came. */
export class Suspects {
  /** The losses of each. */
  private readonly running: number[] = [];
  private readonly waiting = new Map<string, { caseRef: CaseRef; losses: number }>();
  /** The case for which the worker has been emptied. */
  private emptiedFor: string | undefined;
  private readonly giveTurns = singleFlight(() => this.giveTurnsInOrder());

  constructor(
    private readonly slots: WorkerSlots,
    private readonly giveTurn: (caseRef: CaseRef) => Promise<unknown>,
  ) {}

  hasWorkerFor({ name }: CaseRef): boolean {
    return this.emptiedFor === name;
  }

  admits(caseRef: CaseRef, losses: number): boolean {
    if (losses >= LAST_CHANCE_LOSSES && !this.hasWorkerFor(caseRef)) return false;
    return mayRunTogether([...this.running, losses]);
  }

  take(losses: number): void {
    this.running.push(losses);
  }

  release(losses: number): void {
    this.running.splice(this.running.indexOf(losses), 1);
    if (losses >= LAST_CHANCE_LOSSES) this.slots.open();
    void this.giveTurns();
  }

  wait(caseRef: CaseRef, losses: number): void {
    this.waiting.set(caseRef.name, { caseRef, losses });
    void this.giveTurns();
  }

  private async giveTurnsInOrder(): Promise<void> {
    for (const { caseRef, losses } of this.waiting.values()) {
      if (!mayRunTogether([...this.running, losses])) return;
      this.waiting.delete(caseRef.name);
      if (losses < LAST_CHANCE_LOSSES) await this.giveTurn(caseRef);
      else await this.giveTurnAlone(caseRef);
    }
  }

  private async giveTurnAlone(caseRef: CaseRef): Promise<void> {
    await this.slots.closeAndEmpty(EMPTYING_MS, EMPTYING_MS + ALONE_MS);
    this.emptiedFor = caseRef.name;
    await this.giveTurn(caseRef);
    this.emptiedFor = undefined;
    if (!this.running.some((losses) => losses >= LAST_CHANCE_LOSSES)) this.slots.open();
  }
}
