import type { Time } from "../../kernel/rows.js";

/**
 * The attempts and sends that this worker has decided on, and whose executor or connector it has yet
 * to call. They are counted by heartbeat, so the pause of an instance can wait for those before it.
 */
export class PendingStarts {
  private readonly rounds = [{ since: 0, count: 0 }];

  /** Gives what to call once it has begun, or never will. Calling that again does nothing. */
  add(): () => void {
    let round = this.rounds.at(-1);
    round!.count++;
    return () => {
      if (round) round.count--;
      round = undefined;
    };
  }

  /** Begins a round, and gives a time before which nothing that was decided is still to begin. */
  begunBefore(now: Time): Time {
    this.rounds.push({ since: now, count: 0 });
    while (this.rounds.length > 1 && this.rounds[0]!.count === 0) this.rounds.shift();
    return this.rounds[0]!.since;
  }
}
