import type { QueuedCase } from "./queued-case.js";

/** A wrong guess wastes a decision, so it takes this many new cases in a row to make one. */
const NEW_CASES_IN_A_ROW = 8;

/**
 * Learns which message types nearly always create their case. Such a message is decided on a new
 * case, with no load. If the case does exist, the insert loses and the case is loaded as usual.
 */
export class NewCasePredictor {
  /** By tenant and message: how many loads in a row have found no case. */
  private readonly streaks = new Map<string, number>();

  expectsNewCase(queued: QueuedCase): boolean {
    const name = firstMessageOf(queued);
    return name !== undefined && (this.streaks.get(name) ?? 0) >= NEW_CASES_IN_A_ROW;
  }

  /** Records whether a case that was not cached was found in the database. */
  note(queued: QueuedCase, exists: boolean): void {
    const name = firstMessageOf(queued);
    if (name === undefined) return;
    if (exists) this.streaks.delete(name);
    else this.streaks.set(name, (this.streaks.get(name) ?? 0) + 1);
  }
}

function firstMessageOf({ caseRef, requests }: QueuedCase): string | undefined {
  const command = requests[0]?.command;
  return command?.kind === "publish" ? `${caseRef.tenant} ${command.message}` : undefined;
}
