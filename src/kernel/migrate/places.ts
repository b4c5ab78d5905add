import { isStep, keywordOf } from "../../ir/tree.js";
import type { Instruction, Place, Plan } from "../flow/plan.js";
import type { Path } from "../frames.js";
import { block, type WorkflowMove } from "./move.js";

/** A place's id, with the step and the branch that it names renamed. */
function renameId({ rename }: WorkflowMove, id: string): string {
  const renamed = (name: string) => (name === "" ? "" : (rename(name) ?? "?"));
  return id.replace(/^[^/+]*/, renamed).replace(/(?<=\/branch )[^/+]*/, renamed);
}

/** A path that is in the midst of a `compensate` goes on after it, so that must still be there. */
export function matchPath(move: WorkflowMove, path: Path): Place | undefined {
  const old = move.oldPlan.places.get(path.at)!;
  const place = matchPlace(move, old);
  if (!place || path.status !== "compensating" || signatureOf(place.at) === signatureOf(old.at))
    return place;
  const why = "it is running a `compensate` after this, which the new version does not have there";
  block(move, "STATEMENT_UNMATCHED", stepBefore(place.id), why);
  return undefined;
}

function stepBefore(id: string): string {
  return id.replace(/[/+].*/, "") || "(start)";
}

/** Where a path that stands at a place goes on from. With no such place, the move is blocked. */
export function matchPlace(move: WorkflowMove, old: Place): Place | undefined {
  const id = renameId(move, old.id);
  const place = isStep(old.at) ? move.newPlan.steps.get(id) : matchStatement(move, old, id);
  const name = stepBefore(id);
  if (!isStep(old.at)) {
    const why = "it is held at a statement after this, and the statements around that have changed";
    if (!place) block(move, "STATEMENT_UNMATCHED", name, why);
  } else if (!place || !isStep(place.at) || keywordOf(place.at) !== keywordOf(old.at)) {
    const kind = keywordOf(old.at);
    const why = `this ${kind} is open, and the new version has no ${kind} of that name`;
    block(
      move,
      "STEP_UNMATCHED",
      place ? name : old.id,
      `${why}; if it was renamed, give the rename`,
    );
    return undefined;
  }
  const within = old.within.map((around) => renameId(move, around));
  if (!place || place.within.join("\n") === within.join("\n")) return place;
  const why =
    "it is open, and has moved into or out of a parallel, an each, a repeat or a reminder";
  block(move, "STEP_MOVED", name, why);
  return undefined;
}

function signatureOf(at: Instruction): string {
  const what = "fact" in at ? at.fact : "outcome" in at ? at.outcome : "";
  return [at.node, "kind" in at ? at.kind : "", at.node === "exit" ? "" : what].join(" ");
}

/** The statements from one step to the next, or to the end of their block. */
function runAfter(plan: Plan, anchor: string): Place[] {
  const run = [];
  for (let place; (place = plan.places.get(`${anchor}+${run.length + 1}`));) run.push(place);
  return run;
}

/**
 * A statement has no name, so it is found by what stands before it. What has run must not run
 * again, and what has not must not be skipped; where that cannot be told, there is no match.
 */
function matchStatement(move: WorkflowMove, old: Place, id: string): Place | undefined {
  const { oldPlan, newPlan } = move;
  const [, anchor, offset] = /^(.*)\+(\d+)$/.exec(id) ?? [];
  if (anchor === undefined) return newPlan.places.get(id) ?? firstOfBranch(newPlan, id);
  const passed = Number(offset) - 1;
  const before = runAfter(oldPlan, old.id.slice(0, old.id.lastIndexOf("+"))).map(({ at }) =>
    signatureOf(at),
  );
  const run = runAfter(newPlan, anchor);
  const after = run.map(({ at }) => signatureOf(at));
  const held = before[passed]!;

  const isPastAlike = before
    .slice(0, passed)
    .every((signature, index) => signature === after[index]);
  const mayBePassedOver = after.slice(0, passed).includes(held) && after.length < before.length;
  if (isPastAlike && (after[passed] === held || !mayBePassedOver)) {
    return run[passed] ?? run.at(-1)?.next ?? newPlan.steps.get(anchor)?.next;
  }
  const isOnly = (signatures: string[]) => signatures.filter((it) => it === held).length === 1;
  return isOnly(before) && isOnly(after) ? run[after.indexOf(held)] : undefined;
}

/** For a path held at a branch's `when`, which the new version may have dropped. */
function firstOfBranch(plan: Plan, id: string): Place | undefined {
  const [fan, label] = id.split("/");
  return plan.steps.get(fan!)?.blocks.get(label ?? "");
}
