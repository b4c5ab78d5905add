import { liveConflicts } from "../../ir/compatibility.js";
import type { Process, Router } from "../../ir/definition.js";
import type { Migrate } from "../commands.js";
import { checkReason } from "../operators.js";
import type { Migration } from "../outcome.js";
import { liveProcess, workflowsOf } from "../process/instance.js";
import type { ProcessRow } from "../rows.js";
import { settle } from "../settle.js";
import { processSource } from "../source.js";
import type { Transition } from "../transition.js";
import { noteEffect } from "./effects.js";
import { Notes, type Move } from "./move.js";
import { checkNames, topRenamer } from "./names.js";
import { moveProcess } from "./process.js";
import { framesByWorkflow, moveWorkflow } from "./workflow.js";

/** Moves a process instance, with all that is open in it, to another release: whole or not at all. */
export function migrate(t: Transition, command: Migrate): Migration {
  const { processId, expectedVersion, reason } = command;
  checkReason(reason);
  const to = t.release({ release: command.toRelease });
  checkNames(command, to);
  const process = t.state.tables.processes.get(processId);
  const version = t.instanceVersion(processId);
  if (!process) return conflict(expectedVersion ?? 0, "ENDED", "The instance has ended");
  if ((expectedVersion ?? version) !== version) {
    return conflict(
      version,
      "STALE_VERSION",
      `The instance is at version ${version}, not ${expectedVersion}`,
    );
  }
  if (process.release === to.number)
    return { state: "MIGRATED", version, blockers: [], effects: [] };

  const from = t.release(process);
  const renameTop = topRenamer(command.renames, from);
  const move = { t, command, from, to, renameTop, blockers: new Notes(), effects: new Notes() };
  const mark = t.mark();
  const audit = {
    reason,
    from: from.number,
    to: to.number,
    renames: command.renames.map((it) => ({ ...it })),
  };
  t.emit("PROCESS_MIGRATED", processSource(process), {
    ...audit,
    supplied: command.results.map((it) => it.step),
  });
  moveInstance(move, process);
  const blockers = move.blockers.list();
  if (blockers.length > 0) {
    t.rollBack(mark);
    return { state: "BLOCKED", version, blockers, effects: [] };
  }

  const moved = t.mark();
  t.agenda.add({ do: "rules", id: processId });
  settle(t);
  for (const event of t.eventsSince(moved)) noteEffect(move.effects, event);
  return { state: "MIGRATED", version: t.version, blockers, effects: move.effects.list() };
}

function conflict(version: number, code: string, message: string): Migration {
  return { state: "CONFLICT", version, blockers: [{ code, step: null, message }], effects: [] };
}

function moveInstance(move: Move, process: ProcessRow): void {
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
