import type * as syntax from "../../../../grammar/syntax/statement.js";
import type { FanNode } from "../../../ir/node.js";
import type { Type } from "../../../values/type.js";
import { defined, type Clauses } from "../clauses.js";
import { checkExpression } from "../expressions/check-expression.js";
import { requireItems } from "../expressions/coerce.js";
import { unify } from "../expressions/together.js";
import type { Arm } from "../knowledge.js";
import { listOf } from "../types.js";
import { checkArm } from "./block.js";
import type { WorkflowSite, Yield } from "./site.js";
import { canWaitIn, checkFollow, warnOfFrozenList } from "./follow.js";
import { checkHandlers, checkTimes } from "./handlers.js";
import { checkCount, checkKey } from "./operands.js";
import { checkBranches } from "./parallel.js";
import { succeed } from "./step.js";

/** The inside of a `parallel` or an `each`. */
export interface Fanned {
  readonly over: FanNode["over"];
  readonly type: Type;
  /** What is known once the join is met. */
  readonly met: Arm;
}

export function checkFan(
  step: syntax.StatementOf<"parallel" | "each">,
  clauses: Clauses,
  site: WorkflowSite,
): FanNode {
  const { scope } = site;
  const { policy, keep } = step.join;
  const join =
    typeof policy === "string" ? policy : { quorum: checkCount(policy, "quorum", scope) };
  const limit = step.join.limit && checkCount(step.join.limit, "limit", scope);
  const times = checkTimes(clauses, scope);
  const inside = { ...site, timed: site.timed || clauses.has("after"), yields: undefined };
  const { over, type, met } =
    step.kind === "each" ? checkItems(step, inside) : checkBranches(step, join, inside);

  const { timers, onFailure, arms } = checkHandlers(step, clauses, times, met.steps, site);
  const [, succeeded] = scope.known.explore(undefined, () => {
    scope.known.merge([met]);
    succeed(step, type, scope);
  });
  scope.known.merge([succeeded, ...arms]);
  const name = step.name.text;
  return defined({ node: "fan", name, type, join, keep, limit, over, timers, onFailure });
}

function checkItems(step: syntax.StatementOf<"each">, site: WorkflowSite): Fanned {
  const { scope } = site;
  checkFollow(step, scope);
  // A list that is followed is read again later, when a test of a fact may no longer hold.
  if (step.follow) scope.known.forgetCase();
  const list = checkExpression(step.list, scope);
  if (!step.follow && canWaitIn(step.body, site)) {
    warnOfFrozenList(step.name.text, list.ir, step.list.span, site);
  }
  const itemType = requireItems(list, step.list.span, scope);
  const follow = step.follow && true;
  const yields: Yield[] = [];
  const over = scope.names.within(() => {
    const item = scope.names.bind(step.item, itemType).name;
    const key = checkKey(step.key, scope);
    scope.known.forgetCase();
    const [body] = site.steps.inLoop(step, () =>
      checkArm(step.body, undefined, { ...site, yields }),
    );
    return defined({ kind: "items", item, itemType, list: list.ir, key, follow, body });
  });
  const { type, values } = unify(
    yields.map(({ checked }) => checked),
    "the yields of an `each`",
    scope,
  );
  for (const [index, { node }] of yields.entries()) node.value = values[index] ?? node.value;
  const met = { present: [], steps: [], forgotCase: true, ended: false };
  return { over, type: listOf(type), met };
}
