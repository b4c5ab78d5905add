import { versionOf } from "../../ir/release.js";
import { cleanText } from "../../values/text.js";
import { patched } from "../copies.js";
import { flowOf } from "../flow/cursor.js";
import { ROUTER_CASE } from "../flow/plan.js";
import { skipUndos } from "../flow/unwind.js";
import { cancelWorkflow } from "../flow/workflow.js";
import { holdsOf, refreshStates, releaseHold } from "../holds.js";
import type { EndState, Id, ProcessRow, WorkflowRow } from "../rows.js";
import { processSource } from "../source.js";
import type { Transition } from "../transition.js";

/** A new instance, on the newest release. */
export function startProcess(t: Transition, kind: "process" | "router", name: string): ProcessRow {
  const release = t.releases.current;
  const process = t.put("processes", {
    id: t.newId(),
    live: true,
    process: name,
    processVersion: versionOf(release, kind, name),
    release: release.number,
    state: "RUNNING",
    reason: null,
    startedAt: t.now,
    endedAt: null,
    progress: { times: {}, fired: [], alarms: {} },
  });
  const { begun } = t.state.case.ledger;
  if (!begun.includes(name)) t.note({ begun: begun.concat(name) });
  const data = { process: name, version: process.processVersion, release: release.number };
  t.emit("PROCESS_STARTED", processSource(process), data);
  return process;
}

export function liveProcess(t: Transition, name: string): ProcessRow | undefined {
  return t.state.tables.processes.find(({ process }) => process === name);
}

/** An instance whose rules may still fire. */
export function activeProcess(t: Transition, id: Id): ProcessRow | undefined {
  const process = t.state.tables.processes.get(id);
  return process?.progress.ending ? undefined : process;
}

export function noteProgress(t: Transition, id: Id, change: Partial<ProcessRow["progress"]>): void {
  const process = t.state.tables.processes.get(id)!;
  t.put("processes", patched(process, { progress: patched(process.progress, change) }));
}

export function workflowsOf(t: Transition, processId: Id): WorkflowRow[] {
  return t.state.tables.workflows.values().filter((it) => it.processId === processId);
}

export function hasWorkflow(t: Transition, processId: Id, name?: string): boolean {
  const isMatch = (it: WorkflowRow) =>
    it.processId === processId && (name === undefined || it.workflow === name);
  return t.state.tables.workflows.find(isMatch) !== undefined;
}

/** Decides an instance's end, unless that is decided, and cancels the workflows that still run. */
export function endProcess(
  t: Transition,
  id: Id,
  ending: EndState,
  why: string | null,
  { force = false } = {},
): void {
  const process = t.state.tables.processes.get(id)!;
  const reason = why && cleanText(why);
  if (!process.progress.ending) {
    const progress = patched(process.progress, { alarms: {}, ending });
    t.put("processes", patched(process, { reason, progress }));
  }
  const cause = reason ?? "its process completed";
  for (const held of holdsOf(t, id)) if (held.workflowId === null) releaseHold(t, held, cause);
  for (const workflow of workflowsOf(t, id)) {
    cancelWorkflow(t, workflow.id, cause);
    if (force && t.state.tables.workflows.has(workflow.id))
      skipUndos(flowOf(t, workflow.id), cause);
  }
  closeProcessIfDone(t, id);
  refreshStates(t, { processId: id, workflowId: null }, reason);
}

/** An instance ends with the last of its workflows. A router's needs no rule to say so. */
export function closeProcessIfDone(t: Transition, id: Id): void {
  const process = t.state.tables.processes.get(id);
  const isRouter = t.state.case.type === ROUTER_CASE;
  const state = process?.progress.ending ?? (isRouter ? "COMPLETED" : undefined);
  if (!process || !state || hasWorkflow(t, id)) return;
  t.put("processes", patched(process, { live: false, state, endedAt: t.now }));
  const data = { process: process.process, reason: process.reason };
  t.emit(`PROCESS_${state}`, processSource(process), data);
}
