import { raiseAlert, resolveAlert } from "./alerts.js";
import type { Hold } from "../frames.js";
import type { EndState, Id, InstanceState, Attribution } from "../rows.js";
import { processSource, workflowSource } from "./source.js";
import type { Transition } from "./transition.js";

/** Makes something wait for an operator, with an alert that closes when the hold ends. Gives that alert. */
export function hold(
  t: Transition,
  source: Attribution,
  subject: Hold["subject"],
  cause: Hold["cause"],
  why: string,
): Id {
  const sibling = t.state.indexes.holds.oldest(subject);
  const alertId = sibling ? t.state.frame("hold", sibling)!.alertId : raiseAlert(t, source, why);
  const owners = { processId: source.processId!, workflowId: source.workflowId };
  t.put("frames", { kind: "hold", id: t.newId(), live: true, ...owners, subject, alertId, cause });
  refreshStates(t, owners, why);
  return alertId;
}

export function holdsOf(t: Transition, key: Hold["subject"]): Hold[] {
  return t.state.indexes.holds.list(key).map((id) => t.state.frame("hold", id)!);
}

export function releaseHolds(t: Transition, subject: Hold["subject"], why: string): void {
  for (const held of holdsOf(t, subject)) releaseHold(t, held, why);
}

export function releaseHold(t: Transition, held: Hold, why: string): void {
  t.drop(held);
  if (!t.state.indexes.holds.has(held.subject)) resolveAlert(t, held.alertId, why);
  refreshStates(t, held, why);
}

/** Brings the state of a live workflow and of its process into line with their holds and ends. */
export function refreshStates(
  t: Transition,
  { processId, workflowId }: { readonly processId: Id; readonly workflowId: Id | null },
  reason: string | null,
): void {
  const { processes, workflows } = t.state.tables;
  const workflow = workflowId === null ? undefined : workflows.get(workflowId);
  if (workflow) {
    const state = liveState(t, workflow.id, workflow.progress.ending);
    if (state !== workflow.state) {
      t.put("workflows", { ...workflow, state });
      const data = { workflow: workflow.workflow, state, reason };
      t.emit("WORKFLOW_CHANGED", workflowSource(t, workflow), data);
    }
  }
  const process = processes.get(processId);
  if (!process) return;
  const { ending } = process.progress;
  const state = liveState(t, process.id, ending);
  if (state === process.state) return;
  // A workflow's own words may hold facts, and other roles see its process.
  const why = workflow && state === "HELD" ? `${workflow.workflow} waits for an operator` : reason;
  const shown = ending ? process.reason : state === "HELD" ? why : null;
  t.put("processes", { ...process, state, reason: shown });
  const kinds = {
    HELD: "PROCESS_HELD",
    ENDING: "PROCESS_ENDING",
    RUNNING: "PROCESS_RESUMED",
  } as const;
  t.emit(kinds[state], processSource(process), { reason: why });
}

function liveState(t: Transition, id: Id, ending?: EndState): Exclude<InstanceState, EndState> {
  if (t.state.indexes.holds.has(id)) return "HELD";
  return ending ? "ENDING" : "RUNNING";
}
