import type { Logger } from "pino";
import { CountsByName } from "../../runtime/queue/counts-by-name.js";
import { type Limits, limitName } from "../../values/limits.js";
import type { Principal } from "../access/access.js";
import { callerName } from "../transport/quotas.js";

/** The part of a TCP socket that matters here. */
export interface Outlet {
  readonly writableLength: number;
  destroy(): void;
  once(event: "close", listener: () => void): unknown;
}

interface Backlog {
  readonly principal: Principal;
  /** When it was last looked at. The client may have read some since. */
  bytes: number;
}

/**
 * Answers that clients have not read yet stay in memory for as long as the client likes. So when
 * they pass their limit, the connections that have been behind for longest are closed.
 */
export class UnsentAnswers {
  /** Oldest first. */
  private readonly backlogs = new Map<Outlet, Backlog>();
  private readonly watched = new WeakSet<Outlet>();
  private readonly byCaller = new CountsByName();

  constructor(
    private readonly limits: Limits,
    private readonly log: Logger,
  ) {}

  /** To be called after an answer has been written to the connection. */
  note(outlet: Outlet, principal: Principal): void {
    this.count(outlet, principal, outlet.writableLength);
    if (!this.isOver(principal)) return;
    for (const [it, backlog] of this.backlogs) this.count(it, backlog.principal, it.writableLength);
    const caller = callerName(principal);
    for (const [it, backlog] of this.backlogs) {
      if (!this.isOver(principal)) return;
      const isOverInAll = this.byCaller.total > this.limits.unsentBytes;
      if (isOverInAll || callerName(backlog.principal) === caller) this.close(it, backlog);
    }
  }

  private isOver(principal: Principal): boolean {
    const { total } = this.byCaller;
    const half = this.limits.unsentBytes / 2;
    return total > half && (total > 2 * half || this.byCaller.of(callerName(principal)) > half);
  }

  private count(outlet: Outlet, principal: Principal, bytes: number): void {
    const backlog = this.backlogs.get(outlet);
    if (backlog) this.byCaller.add(callerName(backlog.principal), -backlog.bytes);
    if (bytes === 0) {
      this.backlogs.delete(outlet);
      return;
    }
    this.byCaller.add(callerName(principal), bytes);
    this.backlogs.set(outlet, { principal, bytes });
    if (this.watched.has(outlet)) return;
    this.watched.add(outlet);
    outlet.once("close", () => this.count(outlet, principal, 0));
  }

  private close(outlet: Outlet, { principal, bytes }: Backlog): void {
    const { tenant, subject } = principal;
    this.log.warn(
      { tenant, subject, bytes },
      `Closed a connection whose client is not reading its answers (${limitName("unsentBytes")})`,
    );
    this.count(outlet, principal, 0);
    outlet.destroy();
  }
}
