import type { FanNode } from "../../ir/node.js";
import type { Fields, Value } from "../../values/value.js";
import { patched } from "../copies.js";
import { hasEnded, type Fan, type Path } from "../frames.js";
import type { Id } from "../rows.js";
import { started } from "../state/indexes.js";
import type { Transition } from "../transition.js";
import { noteFan } from "./blocks.js";
import { cancelPath } from "./cancel.js";
import { capture, cursorAt, flowOf, resumeAt, type Cursor, type Flow } from "./cursor.js";
import { failStep } from "./failure.js";
import { branchesOf, resultsOf, startBranches, tallyOf, widthOf } from "./fan.js";
import { deadlineOf } from "./timers.js";
import { handUndos, lineageOf, makeUndosDue } from "./undo.js";

/** Decides a join if its branches allow that, and starts more of them if not. */
export function checkJoin(t: Transition, id: Id): void {
  const fan = t.state.frame("fan", id);
  if (!fan) return;
  const flow = flowOf(t, fan.workflowId);
  if (fan.kept) return checkKept(flow, fan);

  const width = widthOf(flow, fan);
  const { succeeded, failed, skipped } = tallyOf(flow, fan);
  const needed = fan.quorum ?? width - skipped;
  if (succeeded >= needed) meet(cursorAt(t, fan.parent), fan, needed);
  else if (width - failed - skipped < needed) miss(cursorAt(t, fan.parent), fan, needed);
  else startBranches(flow, fan);
}

function checkKept(flow: Flow, fan: Fan): void {
  const tally = tallyOf(flow, fan);
  if (started(tally) - tally.running < widthOf(flow, fan)) return startBranches(flow, fan);
  dropFan(flow, fan, "it ended");
}

/** Ends a fan with all that still runs in it. */
export function dropFan(flow: Flow, fan: Fan, why: string): void {
  for (const branch of branchesOf(flow, fan)) cancelPath(flow, branch, why);
  flow.t.drop(fan);
  flow.t.agenda.add({ do: "unwind", id: fan.workflowId });
}

const inOrderOfFinishing = (a: Path, b: Path) =>
  a.ended!.version - b.ended!.version || a.index! - b.index!;

function meet(cursor: Cursor<FanNode>, fan: Fan, needed: number): void {
  const counted = branchesOf(cursor, fan)
    .filter((branch) => branch.status === "succeeded")
    .sort(inOrderOfFinishing)
    .slice(0, needed)
    .sort((a, b) => a.index! - b.index!);
  const result: Value[] = fan.items
    ? counted.map((branch) => branch.ended!.yielded).filter((value) => value !== undefined)
    : counted.map((branch) => branch.name!);
  const { keep } = cursor.place.at;
  noteFan(cursor, fan, "SUCCEEDED");
  const results = closeFan(
    cursor,
    fan,
    "its join was met",
    keep,
    keep ? undefined : new Set(counted),
  );
  resumeAt(cursor, cursor.place.next, patched(results, { [fan.step]: result }));
}

function miss(cursor: Cursor<FanNode>, fan: Fan, needed: number): void {
  const failures = branchesOf(cursor, fan).filter((branch) => branch.status === "failed");
  const error = failures.sort(inOrderOfFinishing)[0]?.ended!.error ?? {
    text: `\`${fan.step}\` needs ${needed} of its branches to succeed, and has too few`,
  };
  noteFan(cursor, fan, "FAILED");
  const results = closeFan(cursor, fan, "its join can no longer be met", cursor.place.at.keep);
  failStep(cursor, error, results);
}

/**
 * Ends a fan's step, and gives the results that a `parallel` leaves to what comes after it.
 * A branch that succeeded hands its undos on, unless it is left out of `counted`.
 */
export function closeFan(
  cursor: Cursor<FanNode>,
  fan: Fan,
  why: string,
  keep: boolean,
  counted?: ReadonlySet<Path>,
): Fields {
  const { t, path, place } = cursor;
  const results = {};
  for (const branch of branchesOf(cursor, fan)) {
    const stands = hasEnded(branch)
      ? branch.status !== "failed" && (counted?.has(branch) ?? true)
      : keep;
    if (!fan.items) Object.assign(results, resultsOf(cursor, branch, !stands));
    if (!hasEnded(branch)) continue;
    if (stands) handUndos(t, branch.id, path.id);
    else makeUndosDue(t, branch.id);
  }
  if (keep) {
    const kept = { values: capture(cursor, place.at), ...nearestDeadline(cursor) };
    t.put("frames", { ...fan, kept });
    t.agenda.add({ do: "join", id: fan.id });
  } else {
    dropFan(cursor, fan, why);
  }
  return results;
}

/** A step needs no `after` if one around it has one, and the branches that it keeps outlast both. */
function nearestDeadline({
  t,
  path: own,
  plan,
}: Cursor): Pick<NonNullable<Fan["kept"]>, "until" | "timedBy"> {
  for (const path of lineageOf(t, own)) {
    const { at } = plan.places.get(path.at)!;
    const until = path.open && "timers" in at ? deadlineOf(at.timers, path.open.timers) : null;
    if (until !== null) return { until, timedBy: { step: path.at, since: path.open!.since } };
    const kept = t.state.frame("fan", path.parent)?.kept;
    if (kept) return { until: kept.until, timedBy: kept.timedBy };
  }
  return { until: null };
}
