import type { Relayed } from "../../kernel/commands.js";
import type { Forward, Relay } from "../../kernel/frames.js";
import type { CaseRow, Id } from "../../kernel/rows.js";
import type { CaseState } from "../../kernel/state/case-state.js";
import { isLeftOut } from "../../values/left-out.js";
import { Refusal } from "../../values/refusal.js";
import { sizeOf } from "../../values/size-of.js";
import type { Publisher } from "../publisher.js";
import type { CaseRef } from "../case-ref.js";
import { CopySlots } from "../indexes/copy-slots.js";
import { sendForwards } from "../indexes/send-forwards.js";
import { waitAtMost } from "../wait-at-most.js";
import { isUnavailable } from "../unavailable.js";
import type { Services } from "./services.js";

const RELAYS_AT_ONCE = 500;
const BYTES_AT_ONCE = 4 * 1024 * 1024;
const COPIES_AT_ONCE = 1000;
/** How long an answer waits for what follows from its command. That is durable, and goes on. */
const ANSWER_WAIT_MS = 10_000;

interface Waiter {
  readonly upTo: Id;
  readonly tell: (isSent: boolean) => void;
}

interface Unsent {
  readonly relays: readonly (Relay | Forward)[];
  /** If their case risks repeats after a restore, so will the cases that they reach. */
  readonly repeatRiskMs: number | undefined;
}

/**
 * Publishes what rules and routers have put in a case's outbox, and sends its forwards. Ids are derived, so a relay that is
 * sent twice, by this process or by two, is a duplicate the second time.
 */
export class Relays {
  /** By case, while its relays are being sent: those that its last commit left. */
  private readonly pending = new Map<string, Unsent>();
  private readonly waiters = new Map<string, Set<Waiter>>();
  private readonly copySlots = new CopySlots();

  constructor(
    private readonly services: Services,
    private readonly relay: Publisher["relay"],
  ) {}

  /** The state must be one that has been committed. */
  follow(caseRef: CaseRef, state: CaseState): void {
    const relays = firstToSend(state.relays(RELAYS_AT_ONCE));
    const sending = this.pending.has(caseRef.name);
    if (!sending && relays.length === 0) return;
    this.pending.set(caseRef.name, { relays, repeatRiskMs: state.case.ledger.repeatRisk?.leftMs });
    if (!sending) this.send(caseRef).catch(this.services.report);
    else this.tellWaiters(caseRef, relays[0]?.id ?? Infinity);
  }

  /** Says whether all that the case had to send, as a command left it, has arrived in time. */
  async sent({ name }: CaseRef, { ledger }: CaseRow, waitMs = ANSWER_WAIT_MS): Promise<boolean> {
    if ((this.pending.get(name)?.relays[0]?.id ?? Infinity) > ledger.lastId) return true;
    const waiters = this.waiters.get(name) ?? new Set();
    this.waiters.set(name, waiters);
    let isSent = false;
    const told = new Promise<boolean>((tell) => waiters.add({ upTo: ledger.lastId, tell }));
    await waitAtMost(
      waitMs,
      told.then((it) => (isSent = it)),
    );
    return isSent;
  }

  private tellWaiters({ name }: CaseRef, firstUnsent: Id): void {
    const waiters = this.waiters.get(name);
    for (const waiter of waiters ?? []) {
      if (waiter.upTo >= firstUnsent) continue;
      waiters!.delete(waiter);
      waiter.tell(true);
    }
  }

  private async send(caseRef: CaseRef): Promise<void> {
    try {
      for (let unsent; (unsent = this.pending.get(caseRef.name))?.relays.length;) {
        const { relays, repeatRiskMs } = unsent;
        const forwards = relays.filter((it) => it.kind === "forward");
        const outcomes = await Promise.all([
          this.publish(
            caseRef.tenant,
            relays.filter((it) => it.kind === "relay"),
            repeatRiskMs,
          ),
          sendForwards(this.services, this.copySlots, caseRef, forwards, repeatRiskMs),
        ]);
        const done = outcomes.flat();
        if (done.length > 0)
          await this.services.queue.submit(caseRef, { kind: "relayed", relays: done });
        if (done.length < unsent.relays.length) return;
      }
    } finally {
      this.pending.delete(caseRef.name);
      for (const { tell } of this.waiters.get(caseRef.name) ?? []) tell(false);
      this.waiters.delete(caseRef.name);
    }
  }

  /** Those that need not be sent again. */
  private async publish(
    tenant: string,
    relays: readonly Relay[],
    repeatRiskMs: number | undefined,
  ) {
    if (relays.length === 0) return [];
    const outcomes = await Promise.allSettled(await this.relay(tenant, relays, { repeatRiskMs }));
    return outcomes.flatMap((outcome, index): Relayed[] => {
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
function firstToSend(relays: Unsent["relays"]): Unsent["relays"] {
  let bytes = 0;
  let copies = 0;
  const end = relays.findIndex((relay) => {
    const payload = "payload" in relay ? relay.payload : null;
    const isPastEnd = bytes >= BYTES_AT_ONCE || copies >= COPIES_AT_ONCE || isLeftOut(payload);
    bytes += sizeOf(payload);
    if ("caseKeys" in relay) copies += relay.caseKeys.length;
    return isPastEnd;
  });
  return end === -1 ? relays : relays.slice(0, end);
}
