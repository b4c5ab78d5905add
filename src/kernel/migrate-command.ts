import type { Migrate } from "./commands.js";
import { checkReason } from "./commands/operators.js";
import { noteEffect } from "./migrate/effects.js";
import { moveInstance } from "./migrate/instance.js";
import { Notes } from "./migrate/move.js";
import { checkNames, topRenamer } from "./migrate/names.js";
import type { Migration } from "./outcome.js";
import { settle } from "./settle.js";
import { describeFull, isHeldAsFull } from "./transition/full-case.js";
import { processSource } from "./transition/source.js";
import { Transition } from "./transition/transition.js";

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
  if (t.state.bytes > t.limits.caseBytes || isHeldAsFull(t, processId)) {
    const blocker = {
      code: "CASE_FULL",
      step: null,
      message: `It cannot move while ${describeFull(t)}`,
    };
    return { state: "BLOCKED", version, blockers: [blocker], effects: [] };
  }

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
