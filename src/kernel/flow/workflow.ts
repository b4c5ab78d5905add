import { versionOf } from "../../ir/release.js";
import { cleanText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import { patched, pathWith } from "../copies.js";
import { endRouting } from "../dispatch/route.js";
import type { Path } from "../frames.js";
import type { LinkedRelease } from "../outcome.js";
import { closeProcessIfDone } from "../process/instance.js";
import type { EndState, Id, WorkflowRow } from "../rows.js";
import { workflowSource } from "../source.js";
import type { Transition } from "../transition.js";
import { cancelKept, stopPath } from "./cancel.js";
import { cursorAt, flowOf, sourceOf, startPath, type Cursor, type Flow } from "./cursor.js";
import { endPath, handOverRunning } from "./end-path.js";
import { planOf } from "./plan.js";
import { lineageOf, makeFinal } from "./undo.js";
import { unwind } from "./unwind.js";

export function startWorkflow(
  t: Transition,
  release: LinkedRelease,
  processId: Id,
  name: string,
  progress: WorkflowRow["progress"],
): void {
  const plan = planOf(release, name);
  const role = plan.workflow.owner;
  const workflow = t.put("workflows", {
    id: t.newId(),
    live: true,
    processId,
    workflow: name,
    workflowVersion: versionOf(release, progress.routing ? "router" : "workflow", name),
    release: release.number,
    role,
    roleVersion: versionOf(release, "role", role),
    state: "RUNNING",
    outcome: null,
    output: null,
    reason: null,
    startedAt: t.now,
    endedAt: null,
    progress,
  });
  t.emit("WORKFLOW_STARTED", workflowSource(t, workflow), { workflow: name });
  const { id } = workflow;
  startPath(t, plan.start, {
    role: "root",
    workflowId: id,
    parent: id,
    keys: [],
    values: progress.input,
  });
}

export function rootOf({ t, workflow }: Flow): Path {
  return t.state.frame("path", t.state.indexes.children.oldest(workflow.id)!)!;
}

export function handOff(cursor: Cursor, outcome: string, output: Fields): void {
  const { t, workflow } = cursor;
  makeFinal(cursor);
  const { workflow: name, processId: id } = workflow;
  t.emit("WORKFLOW_HANDED_OFF", sourceOf(cursor), { workflow: name, outcome, output });
  t.agenda.add({ do: "report", id, workflow: name, outcome, value: output });
}

export function completeWorkflow(cursor: Cursor, outcome: string, output: Fields): void {
  const { t, workflow } = cursor;
  makeFinal(cursor, { siblings: true });
  const lineage = lineageOf(t, cursor.path);
  const root = lineage.pop()!;
  for (const path of lineage) handOverRunning(t, path.id, root.id);
  if (!workflow.progress.ending) decideEnd(cursor, "COMPLETED", { outcome, output }, false);
  // A branch that was kept is still there: it ends, and the others run on.
  for (const { id } of lineage.toReversed()) {
    if (!t.state.frame("path", id)) continue;
    const kept = cursorAt(t, id);
    stopPath(kept, kept.path, "its workflow completed");
    endPath(kept, "succeeded");
  }
  closeSoon(t, workflow.id);
}

export function failWorkflow(flow: Flow, reason: string, undoes: boolean): void {
  if (flow.workflow.progress.ending) return;
  decideEnd(flow, "FAILED", { reason: cleanText(reason) }, undoes);
  closeSoon(flow.t, flow.workflow.id);
}

/** An end that is already decided stands, but the branches that it waits for are cancelled. */
export function cancelWorkflow(t: Transition, id: Id, reason: string): void {
  const flow = flowOf(t, id);
  if (!flow.workflow.progress.ending) decideEnd(flow, "CANCELLED", { reason }, true);
  cancelKept(flow, rootOf(flow), reason);
  closeSoon(t, id);
}

function decideEnd(
  flow: Flow,
  ending: EndState,
  end: Partial<Pick<WorkflowRow, "outcome" | "output" | "reason">>,
  undoes: boolean,
): void {
  const { t } = flow;
  const workflow = t.state.tables.workflows.get(flow.workflow.id)!;
  const progress = patched(workflow.progress, { ending, undoes });
  t.put("workflows", patched<WorkflowRow>(workflow, { progress, ...end }));
  const root = rootOf(flow);
  stopPath(flow, root, end.reason ?? "its workflow completed");
  t.put("frames", pathWith(root, { status: "succeeded", values: {}, open: undefined }));
}

/** With nothing to wait for it ends now, so its process hears of that before anything else moves. */
function closeSoon(t: Transition, id: Id): void {
  const { indexes } = t.state;
  const isIdle =
    !indexes.children.has(indexes.children.oldest(id)!) && indexes.nextUndo(id) === undefined;
  if (isIdle) unwind(t, id);
  else t.agenda.add({ do: "unwind", id });
}

export function closeWorkflow(flow: Flow): void {
  const { t } = flow;
  const workflow = t.state.tables.workflows.get(flow.workflow.id)!;
  const { processId, outcome, output, reason, progress } = workflow;
  const state = progress.ending!;
  t.drop(rootOf(flow));
  t.put(
    "workflows",
    patched(workflow, { live: false, state, endedAt: t.now, progress: { input: {} } }),
  );
  const data = state === "COMPLETED" ? { outcome: outcome!, output } : { reason };
  t.emit(`WORKFLOW_${state}`, sourceOf(flow), { workflow: workflow.workflow, ...data });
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
    });
  }
  closeProcessIfDone(t, processId);
}
