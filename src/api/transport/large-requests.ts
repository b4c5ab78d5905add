import type { IncomingHttpHeaders, ServerResponse } from "node:http";
import { type Limits, limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { Principal } from "../access/access.js";
import { callerName } from "./quotas.js";

const SMALL_BYTES = 8 * 1024;
/** What a body that does not state its length is taken to be. */
const UNSTATED_BYTES = 32 * 1024;

export function bodyBytes(headers: IncomingHttpHeaders): number {
  return headers["transfer-encoding"] ? UNSTATED_BYTES : Number(headers["content-length"] ?? 0);
}

interface Share {
  servingBytes: number;
  /** What lets each waiting request in, oldest first. */
  readonly waiting: Set<() => void>;
}

/**
 * Reading a large request holds the thread, and it takes up many times its size until it is
 * answered. So each caller has only a few served at once, and the rest wait with their bodies unread.
 */
export class LargeRequests {
  private readonly shares = new Map<string, Share>();

  constructor(private readonly limits: Limits) {}

  /** The turn lasts until the response closes. Rejects as UNAVAILABLE if it is too long in coming. */
  awaitTurn(
    principal: Principal,
    bytes: number,
    response: ServerResponse,
  ): Promise<void> | undefined {
    if (bytes <= SMALL_BYTES || response.closed) return undefined;
    const caller = callerName(principal);
    const share = this.shares.get(caller) ?? { servingBytes: 0, waiting: new Set() };
    this.shares.set(caller, share);

    return new Promise((resolve, reject) => {
      let takenBytes = 0;
      const stopWaiting = () => {
        clearTimeout(timer);
        share.waiting.delete(letIn);
      };
      const letIn = () => {
        stopWaiting();
        takenBytes = bytes;
        share.servingBytes += bytes;
        resolve();
      };
      const refuse = () => {
        stopWaiting();
        reject(this.tooBusy());
      };
      const timer = setTimeout(refuse, this.limits.turnSeconds * 1000);
      response.once("close", () => {
        if (share.waiting.has(letIn)) refuse();
        if (takenBytes === 0) return;
        share.servingBytes -= takenBytes;
        this.giveTurns(share);
        if (share.servingBytes === 0) this.shares.delete(caller);
      });
      share.waiting.add(letIn);
      this.giveTurns(share);
    });
  }

  private giveTurns(share: Share): void {
    for (const letIn of share.waiting) {
      if (share.servingBytes >= this.limits.servingBytes) return;
      letIn();
    }
  }

  private tooBusy(): Refusal {
    const limit = `${limitName("servingBytes")} is ${this.limits.servingBytes}`;
    return new Refusal(
      "UNAVAILABLE",
      `Too many of your large requests are under way (${limit}). Try again soon.`,
    );
  }
}
