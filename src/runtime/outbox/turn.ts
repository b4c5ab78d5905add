import { randomUUID } from "node:crypto";
import type { Pace, SendResult } from "../../connectors/connector.js";
import type { LoadedBinding } from "../../connectors/registry.js";
import type { DeliveryEnd } from "../../kernel/commands.js";
import type { Time } from "../../kernel/rows.js";
import { LONGEST_RETRY_AFTER_MS } from "../../kernel/commands/attempt.js";
import { type QueuedDelivery, readWaiting } from "../../store/outbox/deliveries.js";
import type { DestinationMemory } from "../../store/outbox/destinations.js";
import { Refusal } from "../../values/refusal.js";
import type { PendingStarts } from "../admission/pending-starts.js";
import { caseFields } from "../error-case.js";
import type { Sender, ChannelRoute } from "./sender.js";
import { inAttemptSlot } from "./attempt-slots.js";
import type { CallOutcome } from "./call-connector.js";
import { FIRST_INQUIRY_MS } from "./inquiry.js";

/** After so many, a destination goes to the back of its channel's queue. */
export const COMMANDS_PER_TURN = 16;

const RETRY_MS = { first: 1000, most: 300_000 };
/** A provider that answers every request with a 500 must not make a whole backlog UNKNOWN at once. */
const PAUSE_AFTER_UNKNOWN_MS = { first: 100, most: 60_000 };
const ATTEMPTS_BEFORE_ALERT = 5;
/** A worker may gain a connector that it lacks, or a binding be committed just as it looks. */
const STALLED_MS = 10_000;
const UNBOUND_MS = 24 * 60 * 60 * 1000;
const STALLED_AT_ONCE = 200;

export interface DestinationTurn {
  readonly sender: Sender;
  /** The destination's, which the turn changes. */
  readonly memory: DestinationMemory;
  /** False once this worker stops, or may have been taken for dead. */
  readonly isHeld: () => boolean;
  readonly isPaused: () => boolean;
  readonly pendingStarts: PendingStarts;
}

/** Sends one destination's first commands, one after another. Gives when it is next due, if ever. */
export async function takeTurn(
  turn: DestinationTurn,
  waiting: readonly QueuedDelivery[],
): Promise<Time | null> {
  const { sender, memory } = turn;
  for (const delivery of waiting) {
    if (!turn.isHeld() || turn.isPaused()) return sender.now();
    const resumeAt = await advance(turn, delivery);
    if (resumeAt !== undefined) return resumeAt;
  }
  if (waiting.length === COMMANDS_PER_TURN) return sender.now();
  const remembersUntil = Math.max(memory.pausedUntil ?? 0, memory.refilledAt ?? 0);
  return remembersUntil > sender.now() ? remembersUntil : null;
}

/** Gives a time if the command is still first in line. */
async function advance(turn: DestinationTurn, delivery: QueuedDelivery): Promise<Time | undefined> {
  const { sender, memory } = turn;
  const { id: deliveryId, detail } = delivery;
  const route = await sender.routeOf(delivery);
  if (detail.lease !== undefined) {
    const lost = { state: "UNKNOWN", error: "its worker was lost while sending it" } as const;
    const end = {
      ...lost,
      askAt: inquiryTime(sender, route instanceof Refusal ? undefined : route),
    };
    await sender.commit(delivery, { kind: "endDelivery", deliveryId, lease: detail.lease, end });
    return undefined;
  }
  if (route instanceof Refusal) return stall(turn, delivery, route);
  const pace = route.connector.pace?.(route.settings);
  const dueAt = Math.max(detail.retryAt ?? 0, memory.pausedUntil ?? 0, pacedUntil(memory, pace));
  if (dueAt > sender.now()) return dueAt;
  if (pace) memory.refilledAt = Math.max(memory.refilledAt ?? 0, sender.now()) + pace.everyMs;

  const end = await inAttemptSlot(route, async () => {
    if (!turn.isHeld() || turn.isPaused()) return undefined;
    const endPending = turn.pendingStarts.add();
    return attempt(turn, delivery, route, endPending).finally(endPending);
  });
  if (!end) return sender.now();
  if (end.state === "ACCEPTED") return end.retryAt;
  memory.unknownsInARow = end.state === "UNKNOWN" ? (memory.unknownsInARow ?? 0) + 1 : 0;
  if (memory.unknownsInARow > 0)
    pauseUntil(memory, sender.now() + backOff(PAUSE_AFTER_UNKNOWN_MS, memory.unknownsInARow));
  return undefined;
}

/** Nothing leaves until it is on record that it may have. Undefined if the command has moved on. */
async function attempt(
  { sender, memory, isHeld, isPaused }: DestinationTurn,
  delivery: QueuedDelivery,
  route: ChannelRoute,
  onBegun: () => void,
) {
  const named = { deliveryId: delivery.id, lease: randomUUID() };
  const number = delivery.detail.attempts + 1;
  const begin = { ...named, attempt: number, bindingVersion: route.version };
  const begun = await sender.commit(delivery, { kind: "beginDelivery", ...begin });
  if (!begun) return undefined;
  if (isPaused()) {
    const retryAt = Math.ceil(sender.now());
    const end = {
      state: "ACCEPTED",
      error: "its channel was paused first",
      retryAt,
      alert: false,
    } as const;
    await sender.commit(delivery, { kind: "endDelivery", ...named, end });
    return end;
  }
  const record = async (result: SendResult) => {
    const end = endOf(sender, route, number, result);
    const recorded = await sender.commit(delivery, { kind: "endDelivery", ...named, end });
    if (!recorded && end.state === "SENT") {
      const about = { ...caseFields(delivery), receipt: end.receipt };
      sender.services.host.log.warn(
        about,
        "A receipt came for a delivery that was already settled",
      );
    }
    return end;
  };
  const command = sender.outgoing(delivery, route, begun, number);
  onBegun();
  const outcome: CallOutcome = isHeld()
    ? await sender.send(delivery.tenant, route, command)
    : { result: { state: "FAILED", error: "its worker stopped first", retryable: true } };
  const end = await record(outcome.result);
  // If this command is not to be tried again, the wait that was asked for falls on the next.
  const waitMs = askedMs(outcome.result);
  if (end.state !== "ACCEPTED" && waitMs > 0) pauseUntil(memory, sender.now() + waitMs);
  outcome.late?.then(({ result }) => record(result)).catch(sender.services.report);
  return end;
}

function endOf(
  sender: Sender,
  route: ChannelRoute,
  attempt: number,
  result: SendResult,
): DeliveryEnd {
  if (result.state === "SENT") return result;
  const { state, error } = result;
  if (state === "UNKNOWN") return { state, error, askAt: inquiryTime(sender, route) };
  // A key that expires on a Friday is replaced on Monday, and a failed delivery cannot be sent again.
  const isSpent = attempt >= route.attempts && !result.needsPerson;
  if (!result.retryable || isSpent) return { state, error };
  const retryAt = Math.ceil(sender.now() + Math.max(askedMs(result), backOff(RETRY_MS, attempt)));
  const alert = result.needsPerson === true || attempt >= ATTEMPTS_BEFORE_ALERT;
  return { state: "ACCEPTED", error, retryAt, alert };
}

/** Raises an alert for each of the destination's commands that has not had one. */
async function stall(
  { sender, memory }: DestinationTurn,
  first: QueuedDelivery,
  why: Refusal,
): Promise<Time> {
  const error = why.message;
  const page = { most: STALLED_AT_ONCE, after: memory.stalledUpTo };
  const stalled = await readWaiting(sender.services.database, [first.destination], page);
  await Promise.all(
    stalled.map((it) => sender.commit(it, { kind: "stallDelivery", deliveryId: it.id, error })),
  );
  memory.stalledUpTo = stalled.at(-1)?.position ?? memory.stalledUpTo;
  if (stalled.length === STALLED_AT_ONCE) return sender.now();
  // Binding a channel wakes its destinations, so any number of them can wait at no cost.
  const awaitsBinding = why.code === "NOT_FOUND" && stalled.length === 0;
  return sender.now() + (awaitsBinding ? UNBOUND_MS : STALLED_MS);
}

function askedMs(result: SendResult): number {
  return result.state === "SENT" ? 0 : Math.min(result.retryAfterMs ?? 0, LONGEST_RETRY_AFTER_MS);
}

function pauseUntil(memory: DestinationMemory, time: Time): void {
  memory.pausedUntil = Math.max(memory.pausedUntil ?? 0, time);
}

function inquiryTime(sender: Sender, bound: LoadedBinding | undefined): Time | undefined {
  return bound?.connector.lookUp && sender.now() + FIRST_INQUIRY_MS;
}

function pacedUntil({ refilledAt = 0 }: DestinationMemory, pace: Pace | undefined): Time {
  return pace ? refilledAt - (pace.burst - 1) * pace.everyMs : 0;
}

function backOff({ first, most }: { first: number; most: number }, failures: number): number {
  return Math.min(first * 2 ** (failures - 1), most) * (1 + Math.random() / 5);
}
