import type { CallNode } from "../../ir/node.js";
import { loaded } from "../../values/left-out.js";
import type { Fan } from "../frames.js";
import { moveArguments } from "../migrate/arguments.js";
import { movePath } from "../migrate/frames.js";
import type { WorkflowMove } from "../migrate/move.js";
import { carryValue } from "../migrate/values.js";
import { branchesOf, countsOf } from "../paths/branches.js";
import { cursorAt, type PathCursor } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import type { FanKind } from "../paths/step-kind.js";
import { countStarted } from "../state/indexes.js";
import { evaluateArgument, followArguments } from "../workflow/arguments.js";
import { FAN_STEP, fanAt, openFan, startBranch } from "./fan-step.js";

/** `call`: one branch, which runs the body of a flow. Its result is what that returns. */
export const call: FanKind<CallNode> = {
  ...FAN_STEP,
  open: (cursor) =>
    openFan(cursor, () => {
      const given = cursor.position.at.over.arguments;
      return {
        arguments: Object.fromEntries(given.map((it) => [it.name, evaluateArgument(cursor, it)])),
      };
    }),
  wake: { ...FAN_STEP.wake, facts: followFacts },
  width: () => 1,
  startBranches(run, fan, { blocks }) {
    if (countStarted(countsOf(run, fan)) > 0) return;
    startBranch(run, fan, blocks.get("body")!, { index: 0, keys: fan.keys, values: {} });
  },
  resultOf: (_, [body]) => loaded(body!.ended!.yielded) ?? null,
  valuesLeft: () => ({}),
  migrateFan,
};

function followFacts(cursor: PathCursor<CallNode>): void {
  const { t, path } = cursor;
  // Followers are shown a fact oldest first. Only a migration makes a path younger than the steps
  // within it, and those have then looked too early.
  if (!followArguments(cursor) || fanAt(cursor).id > path.id) return;
  for (const fact of path.open!.follows!) t.agenda.add({ do: "factChanged", fact });
}

/** For a call whose body has yet to start, or has ended. One that runs moves with its caller. */
function migrateFan(
  move: WorkflowMove,
  fan: Fan,
  old: Position<CallNode>,
  { id, at }: Position<CallNode>,
): void {
  moveArguments(move, cursorAt(move.t, fan.parent));
  for (const body of branchesOf(move, fan)) {
    const { yielded } = body.ended!;
    const result =
      yielded === undefined ? undefined : carryValue(move, id, yielded, [old.at.type], [at.type]);
    movePath(move, { ...body, ended: { ...body.ended!, yielded: result } });
  }
}
