import type { EventEmitter } from "node:events";
import { FairQueue } from "../../runtime/queue/fair-queue.js";

/** The requests that begin in one pass of the event loop come to about this much. */
const PASS_BYTES = 32 * 1024;
/** Any request takes as long as this much of a body does. */
const REQUEST_BYTES = 1024;
/** How many passes in a row may be given over to new connections. */
const ACCEPTING_PASSES = 64;

/**
 * An answer takes several passes of the event loop. If each pass began all the requests of a flood,
 * everybody's answers would take seconds. So a pass begins only a few, and tenants take turns.
 */
export class Pacer {
  private readonly waiting = new FairQueue<() => void>();
  private begunBytes = 0;
  private hasAccepted = false;

  constructor(server: EventEmitter) {
    server.on("connection", () => (this.hasAccepted = true));
  }

  /** Settles when the request may begin, which is at once unless the process is busy. */
  admit(tenant: string, bodyBytes = 0): Promise<void> {
    return new Promise((resolve) => {
      this.waiting.push(tenant, () => {
        if (this.begunBytes === 0) setImmediate(() => this.nextPass());
        this.begunBytes += REQUEST_BYTES + bodyBytes;
        resolve();
      });
      this.beginSome();
    });
  }

  /** Node accepts one connection in a pass, so passes are kept short while more may be waiting. */
  private nextPass(accepting = 0): void {
    if (this.hasAccepted && accepting < ACCEPTING_PASSES) {
      this.hasAccepted = false;
      setImmediate(() => this.nextPass(accepting + 1));
      return;
    }
    this.begunBytes = 0;
    this.beginSome();
  }

  private beginSome(): void {
    while (this.waiting.size > 0 && this.begunBytes < PASS_BYTES) this.waiting.shift()?.();
  }
}
