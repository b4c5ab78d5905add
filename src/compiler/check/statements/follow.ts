import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { StatementOf } from "../../../../grammar/syntax/statement.js";
import { isStep, walk } from "../../../../grammar/syntax/walk.js";
import type { Expression } from "../../../ir/expression.js";
import { factsIn } from "../../../ir/references.js";
import { withoutNull } from "../../../values/declarations.js";
import { remember } from "../../../values/per-type.js";
import { Catalogue } from "../catalogue.js";
import type { Scope } from "../scope.js";
import type { WorkflowSite } from "./site.js";

export function checkFollow(
  { follow, key, item, join }: StatementOf<"each">,
  { report }: Scope,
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

/** An `each` that can wait while a rule changes its list would miss the items that are added. */
export function warnOfFrozenList(
  step: StatementOf<"each">,
  list: Expression,
  site: WorkflowSite,
): void {
  const { catalogue, context, report } = site.scope;
  const caseType = context.facts?.entry;
  let canWait = false;
  walk(step.body, (inner) => {
    if (!isStep(inner) || inner.kind === "parallel" || inner.kind === "each") return;
    canWait ||= inner.kind === "sleep" || site.steps.mayWaitForEver(inner);
  });
  if (!caseType || !canWait) return;
  for (const fact of factsIn(list)) {
    const type = caseType.slots.get(fact)?.field.type;
    const rule =
      type &&
      withoutNull(type).kind === "list" &&
      settersOf(catalogue).get(`${caseType.name}.${fact}`);
    if (!rule) continue;
    const message = `\`${step.name.text}\` takes its list as it opens, but the rule \`${rule}\` can change \`${fact}\` later`;
    const hint =
      "add `key … follow` before `join all`; or, if the list is meant to stay as it is, read it into a `let` first";
    return report.warn("frozen-list", step.list.span, message, hint);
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
