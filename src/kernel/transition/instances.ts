import type { Id, ProcessRow, WorkflowRow } from "../rows.js";
import { Transition } from "./transition.js";

export function liveProcess(t: Transition, name: string): ProcessRow | undefined {
  return t.state.tables.processes.find(({ process }) => process === name);
}

/** An instance whose rules may still fire. */
export function activeProcess(t: Transition, id: Id): ProcessRow | undefined {
  const process = t.state.tables.processes.get(id);
  return process?.progress.ending ? undefined : process;
}

export function workflowsOf(t: Transition, processId: Id): WorkflowRow[] {
  return t.state.tables.workflows.values().filter((it) => it.processId === processId);
}

export function hasWorkflow(t: Transition, processId: Id, name?: string): boolean {
  const isMatch = (it: WorkflowRow) =>
    it.processId === processId && (name === undefined || it.workflow === name);
  return t.state.tables.workflows.find(isMatch) !== undefined;
}
