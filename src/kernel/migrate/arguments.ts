import { isDeepStrictEqual } from "node:util";
import type { CallNode, FlowArgument } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import type { Value } from "../../values/value.js";
import { lookUp, type PathCursor } from "../paths/cursor.js";
import { withoutTrace } from "../transition/scope.js";
import { evaluateArgument } from "../workflow/arguments.js";
import { block, tell, type WorkflowMove } from "./move.js";
import { carryValue } from "./values.js";

/** Gives an open call the arguments of the new version. The cursor already stands there. */
export function moveArguments(move: WorkflowMove, cursor: PathCursor<CallNode>): void {
  const { t, path, position } = cursor;
  const fan = t.state.frame("fan", path.open!.child)!;
  const stored = new Map(
    Object.entries(fan.arguments!).map(([name, value]) => [move.rename(name), value]),
  );
  const moved = position.at.over.arguments.map(
    (it) => [it.name, moveArgument(move, cursor, it, stored.get(it.name))] as const,
  );
  t.put("frames", { ...fan, arguments: Object.fromEntries(moved) });
}

/** As with a timer, it is replaced only where the two versions now differ on it. */
function moveArgument(
  move: WorkflowMove,
  cursor: PathCursor,
  argument: FlowArgument,
  stored: Value | undefined,
): Value {
  const { t, path } = cursor;
  const { name, type } = argument;
  const fresh = withoutTrace(t, () => evaluateArgument(cursor, argument));
  const carried = (value: Value) => carryValue(move, name, value, undefined, [type]);
  if (fresh instanceof EvaluationError) {
    const last = stored === undefined ? (lookUp(t, path, name) ?? undefined) : stored;
    if (last !== undefined) return carried(last);
    block(move, "CANNOT_EVALUATE", name, `this argument has no value: ${fresh.message}`);
    return null;
  }
  if (stored === undefined || isDeepStrictEqual(stored, fresh)) return fresh;
  const before = move.readings.get(path.id)!.arguments.get(name);
  if (isDeepStrictEqual(before, fresh)) return carried(stored);
  tell(move, "ARGUMENT_CHANGED", name, "the new version gives this argument another value");
  return fresh;
}
