import { versionOf } from "../../ir/release.js";
import { cleanText } from "../../values/text.js";
import { patched } from "../state/patched.js";
import type { LinkedRelease } from "../outcome.js";
import { rootOf, runOf, startPath, type WorkflowRun } from "../paths/cursor.js";
import { planOf } from "../paths/plan.js";
import type { EndState, Id, WorkflowRow } from "../rows.js";
import { workflowSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { cancelKept, dropFan, stopPath } from "./cancel.js";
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

export function failWorkflow(run: WorkflowRun, reason: string, undoes: boolean): void {
  if (run.workflow.progress.ending) return;
  decideEnd(run, "FAILED", { reason: cleanText(reason) }, undoes);
  closeSoon(run.t, run.workflow.id);
}

/** An end that is already decided stands, but the branches that it waits for are cancelled. */
export function cancelWorkflow(t: Transition, id: Id, reason: string): void {
  const run = runOf(t, id);
  if (!run.workflow.progress.ending) decideEnd(run, "CANCELLED", { reason }, true);
  cancelKept(run, rootOf(run), reason);
  closeSoon(t, id);
}

export function goOnDropping(t: Transition, fanId: Id, why: string): void {
  const fan = t.state.frame("fan", fanId);
  if (!fan) return;
  const run = runOf(t, fan.workflowId);
  dropFan(run, fan, why);
  if (run.workflow.progress.ending) closeSoon(t, fan.workflowId);
}

export function decideEnd(
  run: WorkflowRun,
  ending: EndState,
  end: Partial<Pick<WorkflowRow, "outcome" | "output" | "reason">>,
  undoes: boolean,
): void {
  const { t } = run;
  const workflow = t.state.tables.workflows.get(run.workflow.id)!;
  const progress = patched(workflow.progress, { ending, undoes });
  t.put("workflows", patched<WorkflowRow>(workflow, { progress, ...end }));
  const root = rootOf(run);
  stopPath(run, root, end.reason ?? "its workflow completed");
  t.put("frames", patched(root, { status: "succeeded", values: {}, open: undefined }));
}

/** With nothing to wait for it ends now, so its process hears of that before anything else moves. */
export function closeSoon(t: Transition, id: Id): void {
  const { indexes } = t.state;
  const isIdle =
    !indexes.children.has(indexes.children.oldest(id)!) && indexes.nextUndo(id) === undefined;
  if (isIdle) unwind(t, id);
  else t.agenda.add({ do: "unwind", id });
}
