import type { Command } from "../../kernel/commands.js";

/** A wrong guess wastes a decision, so it takes this many new cases in a row to make one. */
const STREAK = 8;

/**
 * Learns which messages come first in their case. The next of those is decided on a new case with
 * no load; if the case does exist, its insert loses, as it would to another process.
 */
export class Openers {
  /** By tenant and message: how many loads in a row have found no case. */
  private readonly streaks = new Map<string, number>();

  opens(tenant: string, command: Command): boolean {
    if (command.kind !== "publish") return false;
    return (this.streaks.get(`${tenant} ${command.message}`) ?? 0) >= STREAK;
  }

  /** The command's case was not cached, and has been looked for. */
  note(tenant: string, command: Command, exists: boolean): void {
    if (command.kind !== "publish") return;
    const name = `${tenant} ${command.message}`;
    if (exists) this.streaks.delete(name);
    else this.streaks.set(name, (this.streaks.get(name) ?? 0) + 1);
  }
}
