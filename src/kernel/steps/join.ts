import type { FanNode } from "../../ir/node.js";
import type { Fields } from "../../values/value.js";
import { patched } from "../state/patched.js";
import type { Fan, OpenStep, Path } from "../frames.js";
import { noteFan } from "../paths/blocks.js";
import { branchesOf, countsOf, positionOfFan } from "../paths/branches.js";
import {
  capture,
  cursorAt,
  lineageOf,
  resumeAt,
  type PathCursor,
  type WorkflowRun,
} from "../paths/cursor.js";
import { fanKindOf } from "../paths/step-kind.js";
import { hasEnded } from "../state/indexes.js";
import { releaseHolds } from "../transition/holds.js";
import { dropFan } from "../workflow/cancel.js";
import { failStep } from "../workflow/end-step.js";
import { afterClausesOf } from "../workflow/step-timers.js";
import { handUndos, makeUndosDue } from "../workflow/undo.js";

/** Decides a join if its branches allow that, and starts more of them if not. */
export function checkJoin(run: WorkflowRun, fan: Fan): void {
  const { t } = run;
  const kind = fanKindOf(run, fan);
  const position = positionOfFan(run, fan);
  const width = kind.width(fan, position.at);
  const { succeeded, failed, skipped } = countsOf(run, fan);
  const needed = fan.quorum ?? width - skipped;
  if (fan.kept) {
    if (succeeded + failed + skipped === width) return dropFan(run, fan, "it ended");
  } else if (succeeded >= needed || width - failed - skipped < needed) {
    if (kind.putsOffJoin?.(run, fan, position.at)) return;
    return (succeeded >= needed ? meet : miss)(cursorAt(t, fan.parent), fan, needed);
  }
  kind.startBranches(run, fan, position);
}

const inOrderOfFinishing = (a: Path, b: Path) =>
  a.ended!.version - b.ended!.version || a.index! - b.index!;

function meet(cursor: PathCursor<FanNode>, fan: Fan, needed: number): void {
  const counted = branchesOf(cursor, fan)
    .filter((branch) => branch.status === "succeeded")
    .sort(inOrderOfFinishing)
    .slice(0, needed)
    .sort((a, b) => a.index! - b.index!);
  const result = fanKindOf(cursor, fan).resultOf(fan, counted);
  const { keep } = cursor.position.at;
  noteFan(cursor, fan, "SUCCEEDED");
  const results = closeFan(
    cursor,
    fan,
    "its join was met",
    keep,
    keep ? undefined : new Set(counted),
  );
  resumeAt(cursor, cursor.position.next, patched(results, { [fan.step]: result }));
}

function miss(cursor: PathCursor<FanNode>, fan: Fan, needed: number): void {
  const failures = branchesOf(cursor, fan).filter((branch) => branch.status === "failed");
  const error = failures.sort(inOrderOfFinishing)[0]?.ended!.error ?? {
    text: `\`${fan.step}\` needs ${needed} of its branches to succeed, and has too few`,
  };
  noteFan(cursor, fan, "FAILED");
  const results = closeFan(cursor, fan, "its join can no longer be met", cursor.position.at.keep);
  failStep(cursor, error, results);
}

/**
 * Ends a fan's step, and gives the results that a `parallel` leaves to what comes after it.
 * A branch that succeeded hands its undos on, unless it is left out of `counted`.
 */
export function closeFan(
  cursor: PathCursor<FanNode>,
  fan: Fan,
  why: string,
  keep: boolean,
  counted?: ReadonlySet<Path>,
): Fields {
  const { t, path, position } = cursor;
  releaseHolds(t, fan.id, why);
  const kind = fanKindOf(cursor, fan);
  const results = {};
  for (const branch of branchesOf(cursor, fan)) {
    const stands = hasEnded(branch)
      ? branch.status !== "failed" && (counted?.has(branch) ?? true)
      : keep;
    Object.assign(results, kind.valuesLeft(cursor, branch, !stands));
    if (!hasEnded(branch)) continue;
    if (stands) handUndos(t, branch.id, path.id);
    else makeUndosDue(t, branch.id);
  }
  if (keep) {
    const { timers, follows } = nearestDeadline(cursor);
    const clauses = afterClausesOf(cursor.plan, timers[0]?.name ?? fan.step);
    const values = Object.assign({}, ...[position.at, ...clauses].map((ir) => capture(cursor, ir)));
    t.put("frames", { ...fan, kept: { values, timers, follows } });
    t.agenda.add({ do: "join", id: fan.id });
  } else {
    dropFan(cursor, fan, why);
  }
  return results;
}

/** A step needs no `after` if one around it has one, and the branches that it keeps outlast both. */
function nearestDeadline({ t, path: own }: PathCursor): Pick<OpenStep, "timers" | "follows"> {
  for (const path of lineageOf(t, own)) {
    const deadlines = path.open?.timers.filter(({ purpose }) => purpose === "after") ?? [];
    if (deadlines.length > 0) {
      const kept = { purpose: "keptBranches", name: path.at } as const;
      return {
        timers: deadlines.map((timer) => ({ ...timer, ...kept })),
        follows: path.open!.follows,
      };
    }
    const kept = t.state.frame("fan", path.parent)?.kept;
    if (kept) return kept;
  }
  return { timers: [] };
}
