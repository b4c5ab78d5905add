import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import type { Block, StatementOf } from "../../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import type { Expression } from "../../../ir/expression.js";
import type { DoNode, FanNode } from "../../../ir/node.js";
import { factsIn, namesIn } from "../../../ir/references.js";
import { withoutNull } from "../../../values/declarations.js";
import { remember } from "../../../values/per-type.js";
import { Catalogue } from "../catalogue.js";
import type { CheckScope } from "../scope.js";
import type { WorkflowSite } from "./site.js";

export function checkFollow(
  { follow, key, item, join }: StatementOf<"each">,
  { report }: CheckScope,
): void {
  if (follow && !key) {
    const hint = `say what tells the items apart, as in \`key ${item.text}.number follow\``;
    report.error("invalid-follow", follow, "`follow` needs a `key`", hint);
  }
  if (follow && join.policy !== "all") {
    const hint = "the step ends when every key that is in the list has succeeded";
    report.error("invalid-follow", join.span, "`follow` needs `join all`", hint);
  }
}

/** Notes on a step the facts for which it is worked out again. */
export function withFollows<Step extends DoNode | FanNode>(node: Step): Step {
  const follows = factsIn([node.timers.map(({ at }) => at), followedBy(node)]);
  return follows.length > 0 ? { ...node, follows } : node;
}

/** What a step works out again when facts change, apart from its timers. */
function followedBy(node: DoNode | FanNode): unknown {
  if (node.node === "do") {
    const { action, priority = null } = node;
    return action.kind === "sleep" || action.kind === "until" ? action : priority;
  }
  const { over } = node;
  if (over.kind === "call") return over.arguments;
  return over.kind === "items" && over.follow ? [over.list, over.key] : null;
}

export function canWaitIn(body: Block, { steps }: WorkflowSite): boolean {
  let canWait = false;
  walk(body, (inner) => (canWait ||= isStep(inner) && steps.canWait(inner)));
  return canWait;
}

/**
 * An `each` that can wait while a rule changes its list would miss the items that are added. If
 * the list comes from a flow's parameter, each call's argument for that is judged in its turn.
 */
export function warnOfFrozenList(
  each: string,
  list: Expression,
  span: Span,
  { scope, needs }: WorkflowSite,
): void {
  const { catalogue, context, report } = scope;
  for (const name of namesIn(list)) needs?.frozen.set(name, each);
  const caseType = context.facts?.entry;
  if (!caseType) return;
  for (const fact of factsIn(list)) {
    const type = caseType.slots.get(fact)?.field.type;
    const rule =
      type &&
      withoutNull(type).kind === "list" &&
      settersOf(catalogue).get(`${caseType.name}.${fact}`);
    if (!rule) continue;
    const message = `\`${each}\` takes its list as it opens, but the rule \`${rule}\` can change \`${fact}\` later`;
    const hint =
      "add `key … follow` before `join all`; or, if the list is meant to stay as it is, read it into a `let` first";
    return report.warn("frozen-list", span, message, hint);
  }
}

const known = new WeakMap<Catalogue, Map<string, string>>();

/** By `CASE.fact`, an `on` rule that sets it. */
function settersOf(catalogue: Catalogue): Map<string, string> {
  return remember(known, catalogue, findSetters, catalogue);
}

function findSetters(catalogue: Catalogue): Map<string, string> {
  const setters = new Map<string, string>();
  for (const { node } of catalogue.all("process")) {
    for (const { name, trigger, body } of node.rules) {
      if (!name || trigger.kind !== "on") continue;
      walk(body, (statement) => {
        const fact = statement.kind === "set" && factOf(statement.target);
        if (fact) setters.set(`${node.caseType.text}.${fact}`, name.text);
      });
    }
  }
  return setters;
}

function factOf(target: syntax.Expression): string | undefined {
  if (target.kind !== "field") return undefined;
  return target.of.kind === "name" ? target.name.text : factOf(target.of);
}
