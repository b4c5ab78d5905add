import type { LoopNode } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import { patched } from "../state/patched.js";
import { noteLoop } from "../paths/blocks.js";
import { resumeAt, scopeAt, stepOfValue, type PathCursor } from "../paths/cursor.js";
import type { StepKind } from "../paths/step-kind.js";

/** `repeat`: its rounds run on its own path, so it has neither a task nor a fan. */
export const repeat: StepKind<LoopNode> = {
  open: openLoop,
  wake: { roundEnd: endRound },
  cancel(cursor) {
    noteLoop(cursor, cursor.position.id, "CANCELLED");
    return {};
  },
  settings: ({ position }, scope) => ({ rounds: () => scope.evaluate<number>(position.at.rounds) }),
  migrate({ t }, { path, position: { id } }, pick) {
    const { round, rounds } = path.loops![id]!;
    const loops = { ...path.loops, [id]: { round, rounds: pick("rounds", rounds) } };
    t.put("frames", patched(path, { loops }));
  },
};

export function openLoop(cursor: PathCursor<LoopNode>): void {
  const { name, rounds: expression } = cursor.position.at;
  const rounds = scopeAt(cursor).evaluate<number>(expression);
  const most = cursor.t.limits.eachItems;
  if (!(rounds >= 1 && rounds <= most)) {
    const limit = `${most} rounds (${limitName("eachItems")})`;
    throw new EvaluationError(`a repeat runs from 1 to ${limit}, not ${rounds}`);
  }
  noteLoop(cursor, name, "RUNNING");
  startRound(cursor, name, 1, rounds);
}

export function endRound(cursor: PathCursor, loop: LoopNode): void {
  const { round, rounds } = cursor.path.loops![loop.name]!;
  const holds = scopeAt(cursor).evaluate(loop.until);
  if (!holds && round < rounds) return startRound(cursor, loop.name, round + 1, rounds);
  noteLoop(cursor, loop.name, "SUCCEEDED");
  const position = cursor.plan.steps.get(loop.name)!;
  resumeAt(cursor, holds ? position.next : position.blocks.get("else")!, { [loop.name]: round });
}

/** A round starts without the results of the one before, so a step that it skips is null. */
function startRound(cursor: PathCursor, name: string, round: number, rounds: number): void {
  const { path, plan } = cursor;
  const outside = ([value]: [string, unknown]) => !stepOfValue(plan, value)?.within.includes(name);
  const values = Object.fromEntries(Object.entries(path.values).filter(outside));
  const loops = { ...path.loops, [name]: { round, rounds } };
  const body = plan.steps.get(name)!.blocks.get("body")!;
  resumeAt({ ...cursor, path: patched(path, { values, loops }) }, body);
}
