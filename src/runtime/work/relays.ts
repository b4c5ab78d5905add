import type { Relay } from "../../kernel/frames.js";
import type { Id } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state/case-state.js";
import { isLeftOut } from "../../values/left-out.js";
import { Refusal } from "../../values/refusal.js";
import { sizeOf } from "../../values/size-of.js";
import type { Publisher } from "../publisher.js";
import type { CaseRef } from "../case-ref.js";
import { isUnavailable } from "../unavailable.js";
import type { Services } from "./services.js";

const RELAYS_AT_ONCE = 500;
const BYTES_AT_ONCE = 4 * 1024 * 1024;

interface Unsent {
  readonly relays: readonly Relay[];
  /** If their case risks repeats after a restore, so will the cases that they reach. */
  readonly repeatRiskMs: number | undefined;
}

/**
 * Publishes what rules and routers have put in a case's outbox. Ids are derived, so a relay that is
 * sent twice, by this process or by two, is a duplicate the second time.
 */
export class Relays {
  /** By case, while its relays are being sent: those that its last commit left. */
  private readonly pending = new Map<string, Unsent>();

  constructor(
    private readonly services: Services,
    private readonly publisher: Publisher,
  ) {}

  /** The state must be one that has been committed. */
  follow(caseRef: CaseRef, state: CaseState): void {
    const relays = firstToSend(state.relays(RELAYS_AT_ONCE));
    const sending = this.pending.has(caseRef.name);
    if (!sending && relays.length === 0) return;
    this.pending.set(caseRef.name, { relays, repeatRiskMs: state.case.ledger.repeatRisk?.leftMs });
    if (!sending) this.send(caseRef).catch(this.services.report);
  }

  private async send(caseRef: CaseRef): Promise<void> {
    try {
      for (let unsent; (unsent = this.pending.get(caseRef.name))?.relays.length;) {
        const done = await this.publish(caseRef.tenant, unsent);
        if (done.length > 0)
          await this.services.queue.submit(caseRef, { kind: "relayed", relays: done });
        if (done.length < unsent.relays.length) return;
      }
    } finally {
      this.pending.delete(caseRef.name);
    }
  }

  /** Those that need not be sent again. */
  private async publish(tenant: string, { relays, repeatRiskMs }: Unsent) {
    const outcomes = await Promise.allSettled(
      await this.publisher.relay(tenant, relays, { repeatRiskMs }),
    );
    return outcomes.flatMap((outcome, index): { id: Id; error?: string }[] => {
      const { id } = relays[index] as Relay;
      if (outcome.status === "fulfilled") return [{ id }];
      const error: unknown = outcome.reason;
      if (isUnavailable(error)) return [];
      if (error instanceof Refusal) return [{ id, error: error.message }];
      this.services.report(error);
      return [{ id, error: "It could not be stored. The server's log says why." }];
    });
  }
}

/** As many as may wait in the queue together. One whose payload is not loaded waits for a load. */
function firstToSend(relays: readonly Relay[]): readonly Relay[] {
  let bytes = 0;
  const end = relays.findIndex(({ payload }) => {
    const isPastEnd = bytes >= BYTES_AT_ONCE || isLeftOut(payload);
    bytes += sizeOf(payload);
    return isPastEnd;
  });
  return end === -1 ? relays : relays.slice(0, end);
}
