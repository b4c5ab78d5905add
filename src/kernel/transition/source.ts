import type { Id, ProcessRow, Attribution, TaskRow, WorkflowRow } from "../rows.js";
import type { Transition } from "./transition.js";

export function processSource(process: ProcessRow): Attribution {
  const { id: processId } = process;
  return { processId, process: process.process, workflowId: null, role: null, taskId: null };
}

export function workflowSource(t: Transition, workflow: WorkflowRow): Attribution {
  return sourceIn(t, workflow, workflow.id, null);
}

export function taskSource(t: Transition, task: Omit<TaskRow, "version">): Attribution {
  return sourceIn(t, task, task.workflowId, task.id);
}

function sourceIn(
  t: Transition,
  { processId, role }: { readonly processId: Id; readonly role: string },
  workflowId: Id,
  taskId: Id | null,
): Attribution {
  const { process } = t.state.tables.processes.get(processId)!;
  return { processId, process, workflowId, role, taskId };
}
