import { isStep, keywordOf } from "../../ir/tree.js";
import type { Instruction, Position, WorkflowPlan } from "../paths/plan.js";
import type { Path } from "../frames.js";
import { block, type WorkflowMove } from "./move.js";
import { renameBranch } from "./names.js";

/** A position's id, with the step and the branch that it names renamed. */
function renameId({ rename }: WorkflowMove, id: string): string {
  const [step] = /^[^/+]*/.exec(id)!;
  const renamed = step === "" ? "" : (rename(step) ?? "?");
  return (renamed + id.slice(step.length)).replace(
    /(?<=\/branch )[^/+]*/,
    (branch) => renameBranch(rename, step, branch) ?? "?",
  );
}

/** A path that is in the midst of a `compensate` goes on after it, so that must still be there. */
export function matchPath(move: WorkflowMove, path: Path): Position | undefined {
  const old = move.oldPlan.positions.get(path.at)!;
  const position = matchPosition(move, old);
  if (
    !position ||
    path.status !== "compensating" ||
    signatureOf(position.at) === signatureOf(old.at)
  )
    return position;
  const why = "it is running a `compensate` after this, which the new version does not have there";
  block(move, "STATEMENT_UNMATCHED", stepBefore(position.id), why);
  return undefined;
}

function stepBefore(id: string): string {
  return id.replace(/[/+].*/, "") || "(start)";
}

/** Where a path that stands at a position goes on from. With no such position, the move is blocked. */
export function matchPosition(move: WorkflowMove, old: Position): Position | undefined {
  const id = renameId(move, old.id);
  const position = isStep(old.at) ? move.newPlan.steps.get(id) : matchStatement(move, old, id);
  const name = stepBefore(id);
  if (!isStep(old.at)) {
    const why = "it is held at a statement after this, and the statements around that have changed";
    if (!position) block(move, "STATEMENT_UNMATCHED", name, why);
  } else if (!position || !isStep(position.at) || keywordOf(position.at) !== keywordOf(old.at)) {
    const kind = keywordOf(old.at);
    const why = `this ${kind} is open, and the new version has no ${kind} of that name`;
    block(
      move,
      "STEP_UNMATCHED",
      position ? name : old.id,
      `${why}; if it was renamed, give the rename`,
    );
    return undefined;
  }
  if (!position) return undefined;
  // The calls around it may differ.
  const before = old.within.filter((it) => !move.oldPlan.calls.has(it));
  const after = position.within.filter((it) => !move.newPlan.calls.has(it));
  if (before.map((it) => renameId(move, it)).join("\n") === after.join("\n")) return position;
  blockMoved(move, position, "a parallel, an each, a repeat or a reminder");
  return undefined;
}

export function blockMoved(move: WorkflowMove, { id }: Position, around: string): void {
  block(move, "STEP_MOVED", stepBefore(id), `it is open, and has moved into or out of ${around}`);
}

function signatureOf(at: Instruction): string {
  const what = "fact" in at ? at.fact : "outcome" in at ? at.outcome : "";
  return [at.node, "kind" in at ? at.kind : "", at.node === "exit" ? "" : what].join(" ");
}

/** The statements from one step to the next, or to the end of their block. */
function statementsAfter(plan: WorkflowPlan, anchor: string): Position[] {
  const statements = [];
  for (let position; (position = plan.positions.get(`${anchor}+${statements.length + 1}`));)
    statements.push(position);
  return statements;
}

/**
 * A statement has no name, so it is found by what stands before it. What has run must not run
 * again, and what has not must not be skipped; where that cannot be told, there is no match.
 */
function matchStatement(move: WorkflowMove, old: Position, id: string): Position | undefined {
  const { oldPlan, newPlan } = move;
  const [, anchor, offset] = /^(.*)\+(\d+)$/.exec(id) ?? [];
  if (anchor === undefined) return newPlan.positions.get(id) ?? firstOfBranch(newPlan, id);
  const passed = Number(offset) - 1;
  const before = statementsAfter(oldPlan, old.id.slice(0, old.id.lastIndexOf("+"))).map(({ at }) =>
    signatureOf(at),
  );
  const statements = statementsAfter(newPlan, anchor);
  const after = statements.map(({ at }) => signatureOf(at));
  const held = before[passed]!;

  const isPastAlike = before
    .slice(0, passed)
    .every((signature, index) => signature === after[index]);
  const mayBePassedOver = after.slice(0, passed).includes(held) && after.length < before.length;
  if (isPastAlike && (after[passed] === held || !mayBePassedOver)) {
    return statements[passed] ?? statements.at(-1)?.next ?? newPlan.steps.get(anchor)?.next;
  }
  const isOnly = (signatures: string[]) => signatures.filter((it) => it === held).length === 1;
  return isOnly(before) && isOnly(after) ? statements[after.indexOf(held)] : undefined;
}

/** For a path held at a branch's `when`, which the new version may have dropped. */
function firstOfBranch(plan: WorkflowPlan, id: string): Position | undefined {
  const [fan, label] = id.split("/");
  return plan.steps.get(fan!)?.blocks.get(label ?? "");
}
