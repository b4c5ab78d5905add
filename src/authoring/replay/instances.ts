import type { CaseEvent } from "../../kernel/events.js";
import type { Id } from "../../kernel/rows.js";
import type { WorkflowRef } from "./recording.js";
import { addTo } from "./summary.js";

/** Names a case's instances in a way that does not depend on their ids, or on later renames. */
export class Instances {
  readonly workflows = new Map<Id, WorkflowRef>();
  readonly processes = new Map<Id, string>();
  readonly #started = new Map<string, Id[]>();

  note({ kind, data, processId, workflowId }: CaseEvent): void {
    if (kind === "PROCESS_STARTED") this.processes.set(processId!, data.process);
    if (kind !== "WORKFLOW_STARTED") return;
    const name = data.workflow;
    this.workflows.set(workflowId!, { name, nth: this.#started.get(name)?.length ?? 0 });
    addTo(this.#started, name, workflowId!);
  }

  idOf({ name, nth }: WorkflowRef): Id | undefined {
    return this.#started.get(name)?.[nth];
  }
}
