import { liveConflicts } from "../../ir/compatibility.js";
import type { Process, Router } from "../../ir/definition.js";
import type { ProcessRow } from "../rows.js";
import { liveProcess, workflowsOf } from "../transition/instances.js";
import type { Move } from "./move.js";
import { moveProcess } from "./process.js";
import { framesByWorkflow, moveWorkflow } from "./workflow.js";

export function moveInstance(move: Move, process: ProcessRow): void {
  const { t, to } = move;
  const name = move.renameTop(process.process) ?? "";
  const definition = to.linked.find("process", name) ?? to.linked.find("router", name);
  const isRival = name !== process.process && liveProcess(t, name) !== undefined;
  if (
    !definition ||
    isRival ||
    (definition.kind === "process" && definition.caseType !== t.state.case.type)
  ) {
    const message = `Release ${to.number} has no process ${name || process.process} that this instance can become`;
    return move.blockers.add("PROCESS_UNMATCHED", null, message);
  }
  checkSharedData(move, definition);
  const frames = framesByWorkflow(move);
  moveProcess(move, process, name, definition.kind === "process" ? definition.rules : []);
  for (const workflow of workflowsOf(t, process.id))
    moveWorkflow(move, workflow, frames.get(workflow.id)!);
}

/** A deploy checks only the releases that have live instances, and an older one may have had none. */
function checkSharedData({ t, to, blockers }: Move, definition: Process | Router): void {
  const { current } = t.releases;
  if (
    to.number >= current.number ||
    liveConflicts(to.program, definition, current.program).length === 0
  )
    return;
  const message = `Release ${to.number} cannot share facts and messages with release ${current.number}, which is in force`;
  blockers.add("DATA_INCOMPATIBLE", null, `${message}; deploy its text again and migrate to that`);
}
