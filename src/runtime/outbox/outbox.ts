import {
  type QueuedDelivery,
  readDueInquiries,
  readWaiting,
} from "../../store/outbox/deliveries.js";
import {
  absorbArrivals,
  claimDestinations,
  type Destination,
  freeDestinations,
  isOutboxEmpty,
  returnDestinations,
  type ReturnedDestination,
} from "../../store/outbox/destinations.js";
import { restAfter } from "../../store/rest-after.js";
import { Routine } from "../routine.js";
import { waitAtMost } from "../wait-at-most.js";
import type { LocalWorker } from "../work/local-worker.js";
import type { Services } from "../work/services.js";
import type { Sender, SenderOptions } from "./sender.js";
import { inquire } from "./inquiry.js";
import { COMMANDS_PER_TURN, takeTurn } from "./turn.js";

/** How often it looks while commands wait, or while any process is committing. */
const POLL_MS = 200;
/** Under load, rounds that are this far apart each take many destinations. */
const GAP_MS = 10;
const UPKEEP_MS = 1000;
/**
 * To keep each destination's order, a round must pass all the dead rows that a snapshot keeps. So
 * rounds then get this share of the time, unless the upkeep comes first.
 */
const ROUND_SHARE = 1 / 50;
const INQUIRIES_AT_ONCE = 32;
/** How long a stop waits for the attempts that it has cut short to be recorded. */
const RECORDING_MS = 2000;

export interface OutboxOptions extends SenderOptions {
  /** How many destinations of one channel this worker sends to at once. */
  readonly destinations: number;
}

/** A worker's part in sending: it claims destinations, gives each a turn, and hands them back. */
export class Outbox {
  private readonly routine: Routine;
  private readonly turns = new Map<Destination, Promise<void>>();
  private readonly inquiries = new Set<Promise<void>>();
  private returned: ReturnedDestination[] = [];
  private sender: Promise<Sender> | undefined;
  private roundAt = 0;
  private restMs = 0;
  private freedAt = -Infinity;

  constructor(
    private readonly services: Services,
    private readonly worker: Pick<LocalWorker, "id" | "pauses" | "pendingStarts">,
    private readonly options: OutboxOptions,
  ) {
    this.routine = new Routine(services.loops.add("the outbox"), UPKEEP_MS, () => this.round());
  }

  /** Looks for work now, and from then on. */
  wake(hasBacklog = false): void {
    this.lookAfter(Math.max(GAP_MS, hasBacklog ? 0 : this.restMs));
  }

  /** Some process has committed something, which may be a command. */
  lookSoon(): void {
    this.lookAfter(Math.max(POLL_MS, this.restMs));
  }

  /** Lets the attempts that are under way finish for a while. The rest become UNKNOWN. */
  async drain(waitMs: number): Promise<void> {
    await this.routine.stop();
    if (!this.sender) return;
    const sender = await this.sender;
    await this.waitForSends(waitMs);
    await sender.close();
    await this.waitForSends(RECORDING_MS);
    await this.handBack().catch(this.services.report);
  }

  private lookAfter(gapMs: number): void {
    this.routine.within(this.roundAt + gapMs - performance.now());
  }

  private waitForSends(ms: number): Promise<void> {
    return waitAtMost(ms, Promise.all([...this.turns.values(), ...this.inquiries]));
  }

  private async round(): Promise<void> {
    this.roundAt = performance.now();
    await this.giveTurns();
    const tookMs = performance.now() - this.roundAt;
    this.restMs = this.services.deadRows.areKept ? restAfter(tookMs, ROUND_SHARE) : 0;
  }

  private async giveTurns(): Promise<void> {
    const { database, clock, restore } = this.services;
    const isIdle = this.turns.size === 0 && this.returned.length === 0;
    if (isIdle && (await isOutboxEmpty(database, clock.now()))) return;
    this.lookSoon();
    await this.handBack();
    const holder = this.worker.id;
    if (holder === undefined) return;
    if (performance.now() - this.freedAt >= UPKEEP_MS) await this.freeAndInquire(holder);
    const now = clock.now();
    await absorbArrivals(database, now);
    const most = this.options.destinations;
    const claimed = await claimDestinations(database, { holder, now, most, busy: this.busy() });
    if (claimed.length === 0) return;
    const waiting = new Map(claimed.map(({ id }) => [id, [] as QueuedDelivery[]]));
    const rows = await readWaiting(database, [...waiting.keys()], { most: COMMANDS_PER_TURN });
    for (const row of rows) waiting.get(row.destination)?.push(row);
    // What was read before a restore is no repeat, so this comes after the read.
    await restore.check();
    const sender = await this.loadSender();
    for (const destination of claimed) {
      const turn = this.giveTurn(sender, holder, destination, waiting.get(destination.id) ?? []);
      this.turns.set(destination, turn);
    }
  }

  private async giveTurn(
    sender: Sender,
    holder: string,
    to: Destination,
    waiting: QueuedDelivery[],
  ) {
    const { clock, report } = this.services;
    const isHeld = () => this.worker.id === holder;
    const isPaused = () => this.worker.pauses.has(to.tenant, "CHANNEL", to.channel);
    const { pendingStarts } = this.worker;
    const turn = { sender, memory: to.memory, isHeld, isPaused, pendingStarts };
    const next = await takeTurn(turn, waiting).catch((error) => {
      report(error);
      return clock.now() + UPKEEP_MS;
    });
    this.turns.delete(to);
    this.returned.push({ id: to.id, holder, dueAt: next && Math.ceil(next), memory: to.memory });
    this.wake(next !== null && next <= clock.now());
  }

  /** If this fails, the next upkeep frees them. */
  private async handBack(): Promise<void> {
    const { returned } = this;
    this.returned = [];
    if (returned.length > 0) await returnDestinations(this.services.database, returned);
  }

  private async freeAndInquire(holder: string): Promise<void> {
    const { database, clock, report } = this.services;
    const now = clock.now();
    const held = [...this.turns.keys(), ...this.returned].map(({ id }) => id);
    await freeDestinations(database, { holder, held, now });
    for (const delivery of await readDueInquiries(
      database,
      now,
      INQUIRIES_AT_ONCE - this.inquiries.size,
    )) {
      const inquiry: Promise<void> = inquire(await this.loadSender(), delivery)
        .catch(report)
        .finally(() => this.inquiries.delete(inquiry));
      this.inquiries.add(inquiry);
    }
    this.freedAt = performance.now();
  }

  private busy(): Record<string, number> {
    const busy: Record<string, number> = {};
    for (const { tenant, channel } of this.turns.keys()) {
      const name = `${tenant} ${channel}`;
      busy[name] = (busy[name] ?? 0) + 1;
    }
    return busy;
  }

  /** A process that sends nothing loads no connector and no HTTP client. */
  private loadSender(): Promise<Sender> {
    return (this.sender ??= import("./sender.js").then(
      ({ Sender }) => new Sender(this.services, this.options),
    ));
  }
}
