import type { Host } from "../executors/host.js";
import { isTransient } from "../store/failures.js";
import { Refusal } from "../values/refusal.js";

/** A loop keeps failing once it has failed this often, over at least this long. */
const PERSISTENT = { failures: 3, ms: 5000 };
/** Not every round does everything, so a success counts only once the failures have stopped too. */
const RECOVERY_MS = 3000;
const LONGEST_ROUND_MS = 60_000;

type Log = Host["log"];

interface Streak {
  readonly firstAt: number;
  lastAt: number;
  failures: number;
  /** The last error's. Its message may quote data, and anyone may ask a probe. */
  code: unknown;
  hasSucceededSince: boolean;
}

/** The background work of a process. Nobody waits for it, so its failures must show in a probe. */
export class Loops {
  private readonly loops: Loop[] = [];

  constructor(private readonly log: Log) {}

  /** Work that tells of no success has recovered once it has not failed for `forgetMs`. */
  add(name: string, forgetMs = Infinity): Loop {
    const loop = new Loop(name, this.log, forgetMs);
    this.loops.push(loop);
    return loop;
  }

  /** Which of them keep failing, if any do. */
  get unreadiness(): string | undefined {
    const faults = new Set(this.loops.flatMap((loop) => loop.fault ?? []));
    return [...faults].join("; ") || undefined;
  }
}

/** How one kind of work that is tried again and again has fared lately. */
export class Loop {
  private streak: Streak | undefined;
  private runningSince: number | undefined;

  constructor(
    private readonly name: string,
    private readonly log: Log,
    private readonly forgetMs: number,
  ) {}

  /** Says whether the round succeeded. */
  async run(round: () => Promise<unknown>): Promise<boolean> {
    this.runningSince ??= performance.now();
    try {
      await round();
      this.succeeded();
      return true;
    } catch (error) {
      logFailure(this.log, error, this.name);
      this.failed(error);
      return false;
    } finally {
      this.runningSince = undefined;
    }
  }

  succeeded(): void {
    if (this.streak) this.streak.hasSucceededSince = true;
  }

  failed(error: unknown): void {
    const now = performance.now();
    const streak = this.currentStreak() ?? { firstAt: now, lastAt: now, failures: 0 };
    const { code } = Object(error) as { code?: unknown };
    const failures = streak.failures + 1;
    this.streak = { ...streak, lastAt: now, failures, code, hasSucceededSince: false };
    if (isPersistent(this.streak) && !isPersistent(streak)) {
      this.log.warn({ err: error }, `This process is not ready: ${this.fault}`);
    }
  }

  get fault(): string | undefined {
    const streak = this.currentStreak();
    if (streak && isPersistent(streak)) {
      return `${this.name} keeps failing${typeof streak.code === "string" ? ` (${streak.code})` : ""}`;
    }
    const isStuck = performance.now() - (this.runningSince ?? Infinity) >= LONGEST_ROUND_MS;
    return isStuck ? `${this.name} is stuck` : undefined;
  }

  private currentStreak(): Streak | undefined {
    const { streak } = this;
    const quietMs = streak?.hasSucceededSince ? RECOVERY_MS : this.forgetMs;
    return streak && performance.now() - streak.lastAt < quietMs ? streak : undefined;
  }
}

/** An outage or a refusal is no fault of the code's, and would fill the log. */
export function isExpected(error: unknown): boolean {
  return error instanceof Refusal || isTransient(error);
}

export function logFailure(log: Log, err: unknown, work: string): void {
  log[isExpected(err) ? "debug" : "error"]({ err, work }, "Background work failed");
}

function isPersistent(streak: Pick<Streak, "firstAt" | "lastAt" | "failures">): boolean {
  return streak.failures >= PERSISTENT.failures && streak.lastAt - streak.firstAt >= PERSISTENT.ms;
}
