import { patched } from "../state/patched.js";
import { ROUTER_CASE } from "../messages/address.js";
import { endRouting } from "../messages/routing.js";
import { rootOf, sourceOf, type WorkflowRun } from "../paths/cursor.js";
import type { Id } from "../rows.js";
import { hasWorkflow } from "../transition/instances.js";
import { alertRouteOf } from "../transition/send-alert.js";
import { processSource } from "../transition/source.js";
import { Transition } from "../transition/transition.js";

export function closeWorkflow(run: WorkflowRun): void {
  const { t } = run;
  const workflow = t.state.tables.workflows.get(run.workflow.id)!;
  const { processId, outcome, output, reason, progress } = workflow;
  const state = progress.ending!;
  const alertRoute = state === "FAILED" ? alertRouteOf(t, sourceOf(run)) : undefined;
  t.drop(rootOf(run));
  t.put(
    "workflows",
    patched(workflow, { live: false, state, endedAt: t.now, progress: { input: {} } }),
  );
  const data = state === "COMPLETED" ? { outcome: outcome!, output } : { reason };
  t.emit(`WORKFLOW_${state}`, sourceOf(run), { workflow: workflow.workflow, ...data });
  if (progress.routing) {
    endRouting(t, workflow);
  } else {
    t.agenda.add({
      do: "report",
      id: processId,
      workflow: workflow.workflow,
      outcome: state === "COMPLETED" ? outcome! : state.toLowerCase(),
      value: state === "COMPLETED" ? output : { reason },
      ended: { input: progress.input, startedBy: progress.startedBy },
      ...(alertRoute && { alerting: { ...sourceOf(run), alertRoute } }),
    });
  }
  closeProcessIfDone(t, processId);
}

/** An instance ends with the last of its workflows. A router's needs no rule to say so. */
export function closeProcessIfDone(t: Transition, id: Id): void {
  if (keepsSendsBack(t, id)) return;
  const process = t.state.tables.processes.get(id);
  const isRouter = t.state.case.type === ROUTER_CASE;
  const state = process?.progress.ending ?? (isRouter ? "COMPLETED" : undefined);
  if (!process || !state || hasWorkflow(t, id)) return;
  t.put("processes", patched(process, { live: false, state, endedAt: t.now }));
  const data = { process: process.process, reason: process.reason };
  t.emit(`PROCESS_${state}`, processSource(process), data);
}

/** A paused instance stays while it has sends that wait, or nothing would be left to unpause. */
function keepsSendsBack({ state }: Transition, id: Id): boolean {
  if (!state.isPaused(id)) return false;
  return state.tables.deliveries.values().some(({ detail }) => detail.source.processId === id);
}
