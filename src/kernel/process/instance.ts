import { versionOf } from "../../ir/release.js";
import { cleanText } from "../../values/text.js";
import { patched } from "../state/patched.js";
import type { EndState, Id, ProcessRow } from "../rows.js";
import { holdsOf, refreshStates, releaseHold } from "../transition/holds.js";
import { workflowsOf } from "../transition/instances.js";
import { processSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { closeProcessIfDone } from "../workflow/close.js";
import { skipUndos } from "../workflow/unwind.js";
import { cancelWorkflow } from "../workflow/workflow.js";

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
    paused: null,
    progress: { times: {}, fired: [], timers: [] },
  });
  const { begun } = t.state.case.ledger;
  if (!begun.includes(name)) t.note({ begun: begun.concat(name) });
  const data = { process: name, version: process.processVersion, release: release.number };
  t.emit("PROCESS_STARTED", processSource(process), data);
  return process;
}

export function noteProgress(t: Transition, id: Id, change: Partial<ProcessRow["progress"]>): void {
  const process = t.state.tables.processes.get(id)!;
  t.put("processes", patched(process, { progress: patched(process.progress, change) }));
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
    const progress = patched(process.progress, { timers: [], ending });
    t.put("processes", patched(process, { reason, progress }));
  }
  const cause = reason ?? "its process completed";
  for (const held of holdsOf(t, id)) if (held.workflowId === null) releaseHold(t, held, cause);
  for (const workflow of workflowsOf(t, id)) {
    cancelWorkflow(t, workflow.id, cause);
    if (force) skipUndos(t, workflow.id, cause);
  }
  closeProcessIfDone(t, id);
  refreshStates(t, { processId: id, workflowId: null }, reason);
}
