import { FairQueue } from "../../runtime/queue/fair-queue.js";
import type { Principal } from "../access/access.js";
import { callerName } from "../transport/quotas.js";

/** How many large answers one process makes at once. Each has at most `answerBytes`. */
const TURNS = 2;
/** What all the other answers that are being made may hold together. */
const SHARED_BYTES = 16 * 1024 * 1024;
/** When so many items of subscriptions are being answered, none is begun ahead of its turn. */
const ITEMS_AT_ONCE = 4096;

/**
 * The memory of the answers that one process is making. Small answers share a pool. A large one
 * needs a turn: a caller has one at a time, and callers are served in rotation.
 */
export class AnswerMemory {
  /** The items of subscriptions that are being answered. */
  items = 0;
  private sharedBytes = 0;
  private readonly callersWithTurn = new Set<string>();
  /** Each says whether it still wants its turn. */
  private readonly waiting = new FairQueue<{ caller: string; accept(): boolean }>();

  get mayAnswerAhead(): boolean {
    return this.items < ITEMS_AT_ONCE;
  }

  tryShare(bytes: number): boolean {
    if (this.sharedBytes + bytes > SHARED_BYTES) return false;
    this.sharedBytes += bytes;
    return true;
  }

  unshare(bytes: number): void {
    this.sharedBytes -= bytes;
  }

  /** Calls `accept` when the turn comes, which may be at once. If it says true, `endTurn` is owed. */
  askForTurn(principal: Principal, accept: () => boolean): void {
    const caller = callerName(principal);
    this.waiting.push(caller, { caller, accept });
    this.giveTurns();
  }

  endTurn(principal: Principal): void {
    this.callersWithTurn.delete(callerName(principal));
    this.giveTurns();
  }

  private giveTurns(): void {
    while (this.callersWithTurn.size < TURNS) {
      const next = this.waiting.shift((caller) => !this.callersWithTurn.has(caller));
      if (!next) return;
      if (next.accept()) this.callersWithTurn.add(next.caller);
    }
  }
}
