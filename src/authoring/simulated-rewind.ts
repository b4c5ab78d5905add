import type { Rewind } from "../kernel/commands.js";
import { underPresentNames } from "../kernel/commands/past-tasks.js";
import type { Answer } from "../kernel/outcome.js";
import type { Id } from "../kernel/rows.js";
import type { SimulatedCase } from "./simulated-case.js";

/** A rewind of a case in memory, with the history that the API would read from the database. */
export function rewindOf(
  subject: SimulatedCase,
  workflowId: Id,
  toStep: string,
  execute: (dryRun: Rewind) => object | string,
  reason = "why",
): Rewind {
  const stored = [...subject.rows.tasks.values()]
    .filter((task) => task.workflowId === workflowId && task.detail.undoId === undefined)
    .map(({ id, version, step, detail }) => ({
      id,
      version,
      workflow: detail.workflow,
      step,
      keys: detail.branch ?? [],
      hasBegun: !!detail.executions,
    }));
  const processId = subject.rows.workflows.get(workflowId)?.processId;
  const renamings = subject.events.flatMap((it) =>
    it.kind === "PROCESS_MIGRATED" && it.processId === processId
      ? { version: it.version, renames: it.data.renames }
      : [],
  );
  const tasks = underPresentNames(stored, renamings);
  const history = { version: subject.state.case.version, tasks, messages: [] };
  const command = { kind: "rewind", workflowId, toStep, history, dryRun: false, reason } as const;
  const taskIds = new Set((execute({ ...command, dryRun: true }) as Answer).rewind?.taskIds);
  const dispatches = [...subject.rows.dispatches.values()];
  const copied = new Set(dispatches.map(({ detail }) => detail.copyOf));
  const messages = dispatches.filter(
    ({ id, live, detail }) =>
      !live &&
      !copied.has(id) &&
      detail.decisions.some((decision) => decision.taskIds?.some((it) => taskIds.has(it))),
  );
  return { ...command, history: { ...history, version: subject.state.case.version, messages } };
}
