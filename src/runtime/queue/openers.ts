import type { Line } from "./line.js";

/** A wrong guess wastes a decision, so it takes this many new cases in a row to make one. */
const STREAK = 8;

/**
 * Learns which messages come first in their case. The next of those is decided on a new case with
 * no load; if the case does exist, its insert loses, as it would to another process.
 */
export class Openers {
  /** By tenant and message: how many loads in a row have found no case. */
  private readonly streaks = new Map<string, number>();

  opens(line: Line): boolean {
    const name = firstMessageOf(line);
    return name !== undefined && (this.streaks.get(name) ?? 0) >= STREAK;
  }

  /** The line's case was not cached, and has been looked for. */
  note(line: Line, exists: boolean): void {
    const name = firstMessageOf(line);
    if (name === undefined) return;
    if (exists) this.streaks.delete(name);
    else this.streaks.set(name, (this.streaks.get(name) ?? 0) + 1);
  }
}

function firstMessageOf({ place, requests }: Line): string | undefined {
  const command = requests[0]?.command;
  return command?.kind === "publish" ? `${place.tenant} ${command.message}` : undefined;
}
