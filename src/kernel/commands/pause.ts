import { msToInstant } from "../../values/instant.js";
import { Refusal } from "../../values/refusal.js";
import type { Paused, ProcessRow } from "../rows.js";
import {
  noteScheduleFacts,
  scheduleFactsOf,
  setTickerPaused,
  tickerOf,
} from "../schedules/ticker.js";
import { patched } from "../state/patched.js";
import { processSource } from "../transition/source.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { closeProcessIfDone } from "../workflow/close.js";

export function alreadyPaused(what: string, earlier: Paused | undefined): Refusal {
  const how =
    earlier &&
    `, by ${earlier.actor ?? "an operator"} at ${msToInstant(earlier.at)}: ${earlier.reason}`;
  return new Refusal("CONFLICT", `${what} was already paused${how ?? ""}`);
}

export function notPaused(what: string): Refusal {
  return new Refusal("CONFLICT", `${what} is not paused`);
}

/** The case's indexes leave out a paused instance's timers and ready tasks, so those simply wait. */
export function setProcessPaused(
  t: Transition,
  process: ProcessRow,
  isPaused: boolean,
  reason: string,
): void {
  const { id, paused } = process;
  if (isPaused && paused) throw alreadyPaused("The process instance", paused);
  if (!isPaused && !paused) throw notPaused("The process instance");
  t.put(
    "processes",
    patched(process, { paused: isPaused ? { reason, actor: t.actor, at: t.now } : null }),
  );
  const data = { kind: "PROCESS_INSTANCE", target: process.process, reason } as const;
  t.emit(isPaused ? "PAUSED" : "UNPAUSED", processSource(process), data);
  // Workers and the outbox find these rows without their case, so each is written again.
  for (const task of t.state.tables.tasks.values()) {
    if (task.processId === id && task.state === "PLANNED") t.put("tasks", { ...task });
  }
  for (const delivery of t.state.tables.deliveries.values()) {
    if (delivery.detail.source.processId !== id) continue;
    const detail = patched(delivery.detail, { paused: isPaused || undefined });
    t.put("deliveries", patched(delivery, { detail }));
  }
  closeProcessIfDone(t, id);
}

export function setSchedulePaused(t: Transition, isPaused: boolean, reason: string): void {
  const [ticker, target] = [tickerOf(t), t.state.case.key[0]!];
  if (!ticker) throw new Refusal("NOT_FOUND", "There is no such schedule");
  if (isPaused && ticker.paused)
    throw alreadyPaused(target, scheduleFactsOf(t.state.case).paused ?? undefined);
  if (!isPaused && !ticker.paused) throw notPaused(target);
  setTickerPaused(t, ticker, isPaused);
  noteScheduleFacts(t, { paused: isPaused ? { reason, actor: t.actor, at: t.now } : null });
  t.emit(isPaused ? "PAUSED" : "UNPAUSED", NO_SOURCE, { kind: "SCHEDULE", target, reason });
}
