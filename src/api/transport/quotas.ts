import type { Limits } from "../../values/limits.js";
import type { Principal } from "../access/access.js";
import { limitExceeded } from "../limit-exceeded.js";

/** What each caller is using of this process, over both transports. */
export class Quotas {
  private second = 0;
  private readonly requests = new Map<string, number>();
  private readonly subscriptions = new Map<string, number>();

  constructor(private readonly limits: Limits) {}

  countRequest(principal: Principal): void {
    const second = Math.floor(Date.now() / 1000);
    if (second !== this.second) {
      this.second = second;
      this.requests.clear();
    }
    if (add(this.requests, principal, 1) > this.limits.requestsPerSecond) {
      throw limitExceeded(this.limits, "requestsPerSecond", "requests a second");
    }
  }

  /** Gives the function that frees its place, to be called once. */
  openSubscription(principal: Principal): () => void {
    const close = () => void add(this.subscriptions, principal, -1);
    if (add(this.subscriptions, principal, 1) <= this.limits.subscriptions) return close;
    close();
    throw limitExceeded(this.limits, "subscriptions", "subscriptions at once");
  }
}

export function callerName({ tenant, subject }: Principal): string {
  return `${tenant} ${subject}`;
}

function add(counts: Map<string, number>, principal: Principal, change: number): number {
  const caller = callerName(principal);
  const count = (counts.get(caller) ?? 0) + change;
  if (count === 0) counts.delete(caller);
  else counts.set(caller, count);
  return count;
}
